package dev.growler.formats.parquet;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.parquet.FieldMeaning.Kind;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.types.Conversion;
import dev.growler.planner.types.Leaves;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One scan of Parquet files that agree in their contents, and the SQL that gives their values as the writer meant them. */
public final class ParquetScan {
    private static final Sql V = Sql.name("v");

    private final SourceFile first;
    private final List<Path> readable;
    private final Footer.Contents contents;
    private final Workspace workspace;
    private final List<Analyzer.Column> stored;
    private final List<ConvertedField> restated = new ArrayList<>();

    /** The paths are {@link Footer#readable}. Errors name the first file. */
    public ParquetScan(SourceFile first, List<Path> readable, Footer.Contents contents, Workspace workspace) {
        this.first = first;
        this.readable = readable;
        this.contents = contents;
        this.workspace = workspace;
        this.stored = workspace
                .duck()
                .query(
                        Sql.of(
                                "DESCRIBE FROM read_parquet(?, hive_partitioning = false)",
                                SourceFile.list(readable.subList(0, 1))),
                        row -> new Analyzer.Column(row.getString(1), row.getString(2)));
    }

    /** The columns as DuckDB takes them to be. */
    public List<Analyzer.Column> stored() {
        return stored;
    }

    /** What follows FROM. The columns are renamed by position, or one called filename would hide DuckDB's. */
    public Sql table() {
        return Sql.of(
                "read_parquet(?, hive_partitioning = false, can_have_nan = true, int96_as = 'struct') AS ?(?)",
                SourceFile.list(readable),
                Sql.name(RowAddress.OWN_SCAN),
                Sql.list(IntStream.range(0, stored.size()).boxed().toList(), ParquetScan::column));
    }

    public static Sql column(int index) {
        return Sql.name("c" + index);
    }

    /** The fields that {@link #meant} has given another form so far. */
    public List<ConvertedField> restated() {
        return List.copyOf(restated);
    }

    /** The values of a column as they were meant. Where they decide its type, this reads them once. */
    public Conversion meant(int index) {
        List<FieldMeaning> meanings = contents.columns().get(index);
        if (meanings.stream().allMatch(FieldMeaning.PLAIN::equals)) {
            return Conversion.flawless(column(index));
        }
        String name = stored.get(index).name();
        TypeName type = StatementParser.parseType(stored.get(index).type());
        List<Leaves.Leaf> leaves = Leaves.of(name, type);
        if (leaves.size() != meanings.size()) {
            throw first.refusal("its column %s is nested in a way that is not supported".formatted(name));
        }
        var byLeaf = new HashMap<Leaves.Leaf, FieldMeaning>();
        IntStream.range(0, leaves.size()).forEach(i -> byLeaf.put(leaves.get(i), meanings.get(i)));
        Sql all = Sql.of("SELECT ? AS v FROM ?", column(index), table());
        return Leaves.rewrite(
                column(index),
                name,
                type,
                (leaf, value) -> meant(
                        value, leaf, byLeaf.getOrDefault(leaf, FieldMeaning.PLAIN), Leaves.values(all, type, leaf)));
    }

    /** @param all a query of all the leaf's values */
    private Conversion meant(Sql value, Leaves.Leaf leaf, FieldMeaning meaning, Sql all) {
        String outOfRange = leaf.subject() + " is out of range";
        return switch (meaning.kind()) {
            case PLAIN -> Conversion.flawless(value);
            case WIDE_DECIMAL ->
                Conversion.flawless(
                        WideNumbers.decimals(meaning.scale(), workspace.duck()).read(value, all));
            case INT128, UINT128 ->
                Conversion.flawless(WideNumbers.integers(meaning.kind() == Kind.INT128, workspace.duck())
                        .read(value, all));
            case DURATION -> {
                restated.add(new ConvertedField(first.path().toString(), leaf.path(), ConvertedField.Form.SECONDS));
                Sql unit = Sql.printed(BigDecimal.valueOf(1, meaning.scale()).toPlainString());
                yield Conversion.flawless(Sql.of("CAST(CAST(? AS DECIMAL(19,0)) * ? AS DECIMAL(28,9))", value, unit));
            }
            case GEOMETRY -> {
                restated.add(new ConvertedField(first.path().toString(), leaf.path(), ConvertedField.Form.WKB));
                yield Conversion.flawless(value);
            }
            case UTC_TIME -> Conversion.flawless(Sql.of("CAST(? AS TIME)", value));
            case INT96 -> int96(value, leaf.subject(), all);
            case OLD_INSTANT -> Conversion.flawless(instant(value, leaf));
            case LEGACY_DATE -> contents.calendar().date(value, leaf.subject());
            case LEGACY_INSTANT -> contents.calendar().instant(instant(value, leaf), leaf.subject());
            case TIMESTAMP_SECONDS ->
                Conversion.unlessNull(value, Sql.of("try(make_timestamp(? * 1000000))", value), outOfRange);
            case INSTANT_SECONDS ->
                Conversion.unlessNull(value, Sql.of("try(make_timestamptz(? * 1000000))", value), outOfRange);
            case TIME_SECONDS ->
                Conversion.unlessNull(
                        value,
                        Sql.of(
                                "CASE WHEN ? BETWEEN 0 AND 86399 THEN TIME '00:00:00' + to_seconds(?) END",
                                value,
                                value),
                        outOfRange);
            case DATE_MILLISECONDS ->
                Conversion.unlessNull(
                        value,
                        Sql.of(
                                "CASE WHEN ? % 86400000 = 0 THEN try(CAST(make_timestamp(? * 1000) AS DATE)) END",
                                value, value),
                        leaf.subject() + " is not a whole day");
            case PERIOD ->
                throw first.refusal(
                        "%s holds periods of pandas, which no type here can hold. Write them as timestamps or text"
                                .formatted(String.join(".", leaf.path())));
        };
    }

    private static Sql instant(Sql value, Leaves.Leaf leaf) {
        return leaf.type().name().equals("TIMESTAMP") ? Sql.of("timezone('UTC', ?)", value) : value;
    }

    /** Nanoseconds reach only from 1677 to 2262, so a field has them only if one of its values needs them. */
    private Conversion int96(Sql value, String subject, Sql all) {
        Sql days = Sql.of("(struct_extract(?, 'date') - DATE '1970-01-01')", value);
        UnaryOperator<Sql> nanos = of -> Sql.of("epoch_ns(struct_extract(?, 'time'))", of);
        if (!contents.calendar().bySpark()
                && !workspace
                        .duck()
                        .query(
                                Sql.of("SELECT 1 FROM (?) WHERE ? % 1000 <> 0 LIMIT 1", all, nanos.apply(V)),
                                row -> true)
                        .isEmpty()) {
            return Conversion.unlessNull(
                    value,
                    Sql.of(
                            "try(timezone('UTC', make_timestamp_ns(CAST(CAST(? AS HUGEINT) * 86400000000000 + ? AS BIGINT))))",
                            days,
                            nanos.apply(value)),
                    subject + " is not between 1677 and 2262, as it must be beside values that have nanoseconds");
        }
        Conversion micros = Conversion.unlessNull(
                value,
                Sql.of(
                        "CASE WHEN ? % 1000 = 0 THEN try(make_timestamptz(? * 86400000000 + ? // 1000)) END",
                        nanos.apply(value), days, nanos.apply(value)),
                subject + " does not fit the type TIMESTAMP WITH TIME ZONE exactly");
        return contents.calendar().int96()
                ? micros.then(instant -> contents.calendar().instant(instant, subject))
                : micros;
    }
}
