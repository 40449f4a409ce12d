package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.JsonFile;
import dev.growler.formats.source.Input;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.value.RawValue;
import dk.brics.automaton.Automaton;
import dk.brics.automaton.RunAutomaton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;

/**
 * Has DuckDB read clean JSON files itself. Its reader passes over unknown keys and forgets how numbers were written, so
 * a pass over the bytes must first show that each row has only the known keys, with plainly spelled values. That pass
 * leaves missing commas, bad escapes and repeated keys to DuckDB, which refuses them.
 */
public final class QuickJson {
    /** Past this many values in a row's type, the automaton takes long to build. */
    private static final int MOST_VALUES = 1000;

    private static final String STRING = "\\\"([ !#-\\[\\]-\u00ff]|\\\\[ -~])*\\\"";

    private final ReadOptions options;
    private final JsonFile.Framing framing;
    private final Automaton space;
    private final Map<PlainSpelling, Automaton> spelled = new HashMap<>();
    private int values;

    private QuickJson(ReadOptions options, JsonFile.Framing framing) {
        this.options = options;
        this.framing = framing;
        this.space = Automaton.makeCharSet(framing == JsonFile.Framing.LINES ? " \t" : " \t\r\n")
                .repeat();
    }

    /** Empty if the files or the types are not for it. */
    public static Optional<Sql> query(
            List<JsonFile> files, InferredType.Struct columns, ReadOptions options, Runnable checkCancelled) {
        JsonFile first = files.get(0);
        boolean alike = files.stream()
                .allMatch(file -> file.text().charset().equals(UTF_8)
                        && file.nulls().isEmpty()
                        && file.framing() == first.framing()
                        && file.file().compression() == first.file().compression());
        if (!alike) {
            return Optional.empty();
        }
        var json = new QuickJson(options, first.framing());
        List<SourceFile> sources = files.stream().map(JsonFile::file).toList();
        return json.object(columns, true)
                .map(row -> new PlainLines(List.of(new RunAutomaton(json.framed(row), false)), ','))
                .filter(lines -> lines.fill(sources, false, checkCancelled))
                .map(lines -> json.scan(sources, columns));
    }

    /** DuckDB finds a repeated key only among the columns that it reads, so the condition names them all. */
    private Sql scan(List<SourceFile> files, InferredType.Struct columns) {
        return Sql.of(
                "SELECT ?, ?, CAST(NULL AS BIGINT) AS ?, ? AS ? FROM read_json(?, columns = {?}, records = true, format = ?,"
                        + " compression = ?, filename = ?, hive_partitioning = false) AS parsed"
                        + " WHERE CASE WHEN ? THEN ? IS NOT NULL ELSE true END",
                Sql.list(columns.fields(), this::column),
                Input.FILE,
                Input.LINE,
                Input.NO_PROBLEM,
                Input.PROBLEM,
                SourceFile.list(files.stream().map(SourceFile::path).toList()),
                Sql.list(
                        columns.fields(),
                        column -> Sql.of(
                                "?: ?",
                                Sql.name(column.name()),
                                Sql.string(column.shape()
                                        .render(QuickJson::parsedType, Sql.of("VARCHAR"))
                                        .text()))),
                switch (framing) {
                    case LINES -> Sql.of("'newline_delimited'");
                    case ARRAY -> Sql.of("'array'");
                    case SEQUENCE -> Sql.of("'unstructured'");
                },
                files.get(0).compression().option(),
                Sql.string(Input.FILE_NAME),
                Sql.join(
                        " AND ",
                        columns.fields().stream()
                                .map(column -> Sql.of("parsed.? IS NULL", Sql.name(column.name())))
                                .toList()),
                Input.FILE);
    }

    private Sql column(InferredType.Field column) {
        Sql parsed = Sql.of("parsed.?", Sql.name(column.name()));
        Sql value = column.shape() instanceof InferredType.Leaf leaf
                ? PlainSpelling.ofQuoted(leaf, options)
                        .map(spelling -> spelling.standardise(parsed))
                        .orElse(parsed)
                : parsed;
        return Sql.of("CAST(? AS ?) AS ?", value, column.shape().duckType(), Sql.name(column.name()));
    }

    /** The other types pass through text, or a decimal would get the binary digits of a double. */
    private static Sql parsedType(InferredType.Leaf leaf) {
        return switch (leaf.type().typeId()) {
            case BOOLEAN, INTEGER, LONG, DOUBLE -> DuckTypes.of(leaf.type());
            default -> Sql.of("VARCHAR");
        };
    }

    /** DuckDB takes an array that is cut off after a comma for a whole one. */
    private Automaton framed(Automaton row) {
        return switch (framing) {
            case LINES -> space.concatenate(row.concatenate(space).optional());
            case ARRAY -> Automaton.concatenate(List.of(space, token('['), separated(row), token(']')));
            case SEQUENCE -> row.union(Automaton.makeCharSet(" \t\r\n")).repeat();
        };
    }

    /** Keys whose values have one type share the states for it. */
    private Optional<Automaton> object(InferredType.Struct struct, boolean isRow) {
        var keys = new LinkedHashMap<InferredType, List<Automaton>>();
        for (InferredType.Field field : struct.fields()) {
            // DuckDB would name the field as its key is written.
            if (!field.key().orElse(field.name()).equals(field.name()) || ++values > MOST_VALUES) {
                return Optional.empty();
            }
            String key = new RawValue.Scalar(RawValue.Kind.STRING, field.name()).json();
            keys.computeIfAbsent(field.shape(), shape -> new ArrayList<>())
                    .add(Automaton.makeString(PlainSpelling.bytes(key)));
        }
        var members = new ArrayList<Automaton>();
        for (Map.Entry<InferredType, List<Automaton>> alike : keys.entrySet()) {
            Optional<Automaton> value = value(alike.getKey(), isRow);
            if (value.isEmpty()) {
                return value;
            }
            members.add(Automaton.concatenate(
                    List.of(Automaton.union(alike.getValue()), space, token(':'), orNull(value.get()))));
        }
        return Optional.of(Automaton.concatenate(
                        List.of(token('{'), separated(Automaton.union(members)), Automaton.makeChar('}'))))
                .filter(object -> !members.isEmpty());
    }

    /** Any number of these. To require the commas would double the states, and DuckDB notices a missing one. */
    private Automaton separated(Automaton item) {
        return Automaton.concatenate(List.of(item, space, token(',').optional()))
                .repeat();
    }

    private Optional<Automaton> value(InferredType shape, boolean isColumn) {
        if (shape instanceof InferredType.Leaf leaf) {
            return leaf(leaf, isColumn);
        } else if (shape instanceof InferredType.Items items) {
            return value(items.element(), false).map(this::list);
        } else if (shape instanceof InferredType.Struct struct) {
            return object(struct, false);
        }
        return Optional.of(Automaton.makeEmpty()).filter(none -> shape instanceof InferredType.Nothing);
    }

    /** Unless it is minimised, each level of lists doubles the states. */
    private Automaton list(Automaton element) {
        Automaton item = orNull(element).concatenate(space);
        Automaton items = item.concatenate(token(',').concatenate(item).repeat());
        return Automaton.minimize(
                Automaton.concatenate(List.of(token('['), items.optional(), Automaton.makeChar(']'))));
    }

    /** Only a column can be standardised: below it, one cast converts all values. */
    private Optional<Automaton> leaf(InferredType.Leaf leaf, boolean isColumn) {
        Automaton quote = Automaton.makeChar('"');
        return switch (leaf.type().typeId()) {
            case STRING -> Optional.of(PlainSpelling.parse(STRING));
            case BOOLEAN -> Optional.of(PlainSpelling.parse("true|false"));
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL ->
                Optional.of(spelled.computeIfAbsent(PlainNumbers.ofLiterals(leaf), any -> number(leaf)));
            default ->
                PlainSpelling.ofQuoted(leaf, options)
                        .filter(spelling -> isColumn || spelling.isStandard())
                        .map(spelling -> spelled.computeIfAbsent(spelling, PlainSpelling::texts))
                        .map(texts -> quote.concatenate(texts).concatenate(quote));
        };
    }

    /** DuckDB parses a fraction as a double, whatever it is to become, and {@code -0} as an integer. */
    private static Automaton number(InferredType.Leaf leaf) {
        PlainNumbers numbers = PlainNumbers.ofLiterals(leaf);
        Automaton texts = numbers.texts();
        if (leaf.type().typeId() == Type.TypeID.FLOAT || leaf.type().typeId() == Type.TypeID.DECIMAL) {
            Automaton certain = numbers.shortDoubles();
            texts = numbers.certain()
                    .concatenate(LongFloat.DOUBLE.optionalFlag())
                    .intersection(certain.union(LongFloat.DOUBLE.texts('.', certain)));
        }
        return Automaton.minimize(texts.minus(PlainSpelling.parse("-0|-?[A-Za-z]+")));
    }

    private Automaton token(char symbol) {
        return Automaton.makeChar(symbol).concatenate(space);
    }

    private static Automaton orNull(Automaton value) {
        return value.union(Automaton.makeString("null"));
    }
}
