package dev.growler.cluster.task;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.formats.file.SourceFile;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/**
 * The columns of rows that travel between processes, which they do as Parquet.
 *
 * @param numbered whether they take their numbers along, to be put in order again after they were dealt into buckets
 */
public record ShuffleSchema(List<Analyzer.Column> columns, boolean numbered) {
    /** Parquet gives back every value of these, at any depth. */
    private static final Pattern EXACT = Pattern.compile(
            "BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT|DOUBLE|DECIMAL|VARCHAR|JSON|BLOB|UUID|DATE|TIME|TIMESTAMP(_NS| WITH TIME ZONE)?");

    /** These it would round, so they go as text. */
    private static final Set<String> AS_TEXT = Set.of("HUGEINT", "UHUGEINT", "INTERVAL", ShuffleSchema.STATE);

    /** Its name does not say of which aggregate, so only a column that has the type can take the text back. */
    private static final String STATE = "AGGREGATE_STATE";

    /** A variant goes inside an array, as JSON's null alone would be read back as SQL's NULL. */
    private static final String VARIANT = "VARIANT";

    public ShuffleSchema(List<Analyzer.Column> columns) {
        this(columns, false);
    }

    /** For rows on their way into a table, which loses nothing in Parquet that its own files would keep. */
    public static ShuffleSchema of(Schema schema) {
        return new ShuffleSchema(schema.columns().stream()
                .map(column -> new Analyzer.Column(
                        column.name(), DuckTypes.of(column.type()).text()))
                .toList());
    }

    /** The type of a column whose values might not arrive as they are. */
    public Optional<String> inexactType() {
        return columns.stream()
                .map(Analyzer.Column::type)
                .filter(type -> !AS_TEXT.contains(type) && !isExact(type))
                .findFirst();
    }

    public boolean hasFloats() {
        return columns.stream()
                .anyMatch(column ->
                        column.type().contains("FLOAT") || column.type().contains("DOUBLE"));
    }

    public Sql names() {
        return Sql.list(columns, column -> Sql.name(column.name()));
    }

    /** A select list over the columns' names, for what is written. */
    Sql packed(long sender) {
        Sql values = Sql.list(IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.of("? AS ?", packed(columns.get(i)), slot(i)))
                .toList());
        return numbered
                ? Sql.of("?, CAST(? AS BIGINT) AS sender, row_number() OVER () AS number", values, Sql.number(sender))
                : values;
    }

    /** The branches of a union may each be sent alone, and must agree all the same. */
    private static Sql packed(Analyzer.Column column) {
        Sql name = Sql.name(column.name());
        Sql value = column.type().equals(STATE) ? name : Sql.of("CAST(? AS ?)", name, Sql.printed(column.type()));
        if (column.type().equals(VARIANT)) {
            return Sql.of("CASE WHEN ? IS NOT NULL THEN CAST([?] AS VARIANT) END", name, value);
        }
        return AS_TEXT.contains(column.type()) ? Sql.of("CAST(? AS VARCHAR)", value) : value;
    }

    private static Sql unpacked(Analyzer.Column column, Sql sent) {
        return column.type().equals(VARIANT)
                ? Sql.of("CASE WHEN ? IS NOT NULL THEN coalesce(?[1], ?) END", sent, sent, DuckValues.JSON_NULL)
                : sent;
    }

    /** The rows of such files, in order. */
    public Sql unpacked(List<Path> files) {
        Sql values = Sql.list(IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.of(
                        "CAST(? AS ?) AS ?",
                        files.isEmpty() ? Sql.NULL : unpacked(columns.get(i), Sql.of("sent.?", slot(i))),
                        columns.get(i).type().equals(STATE)
                                ? Sql.of("VARCHAR")
                                : Sql.printed(columns.get(i).type()),
                        Sql.name(columns.get(i).name())))
                .toList());
        return files.isEmpty()
                ? Sql.of("SELECT ? WHERE false", values)
                : Sql.of(
                        "SELECT ? FROM read_parquet(?, hive_partitioning = false, can_have_nan = true) AS sent?",
                        values,
                        SourceFile.list(files),
                        numbered ? Sql.of(" ORDER BY sent.sender ASC, sent.number ASC") : Sql.EMPTY);
    }

    private static Sql slot(int column) {
        return Sql.name("c" + column);
    }

    private static boolean isExact(String type) {
        try {
            return isExact(StatementParser.parseType(type));
        } catch (GrowlerException e) {
            // It is none that a table can have.
            return false;
        }
    }

    private static boolean isExact(TypeName type) {
        if (type instanceof TypeName.ListOf list) {
            return isExact(list.element());
        } else if (type instanceof TypeName.MapOf map) {
            return isExact(map.key()) && isExact(map.value());
        } else if (type instanceof TypeName.StructOf struct) {
            return struct.fields().stream().allMatch(field -> isExact(field.type()));
        }
        return EXACT.matcher(((TypeName.Simple) type).name()).matches();
    }
}
