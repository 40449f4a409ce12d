package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.JsonFile;
import dev.growler.formats.source.Input;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.NumberRange;
import dev.growler.formats.value.RawValue;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Has DuckDB read clean JSON files itself. Its reader passes over unknown keys and forgets how numbers were written, so
 * each row must first match a pattern that allows only the known keys, with plainly spelled values.
 */
public final class QuickJson {
    /** Past this, the pattern's automaton may outgrow its memory and crawl. */
    private static final int LONGEST_PATTERN = 20_000;

    private static final String STRING = "\"(?:[^\"\\\\]|\\\\.)*\"";
    private static final String WHOLE = "(?:0|-?[1-9][0-9]{0,%s})";
    private static final String FRACTION =
            "-?(?:0|[1-9][0-9]*)(?:\\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?|-?[1-9][eE][-+]?[0-9]{1,2}";

    /** Sixteen digits and a point are the least with which a double can lose one. */
    private static final String LONG_NUMBER = "[:,\\[]\\s*(-?[0-9][0-9.]{16,}(?:[eE][-+]?[0-9]+)?)";

    private QuickJson() {}

    /** Empty if the files or the types are not for it. */
    public static Optional<Sql> query(List<JsonFile> files, InferredType.Struct columns) {
        JsonFile first = files.get(0);
        boolean alike = files.stream()
                .allMatch(file -> file.text().charset().equals(UTF_8)
                        && file.nulls().isEmpty()
                        && file.framing() == first.framing()
                        && file.file().compression() == first.file().compression());
        return pattern(columns)
                .filter(pattern -> alike && pattern.length() <= LONGEST_PATTERN)
                .map(pattern -> Sql.of(
                        "SELECT ?, filename AS ?, CAST(NULL AS BIGINT) AS ?, ? AS ? FROM (SELECT filename,"
                                + " json_transform(CASE WHEN ? THEN json ELSE ? END, ?) AS fields FROM ?) AS parsed",
                        Sql.list(columns.fields(), QuickJson::column),
                        Input.FILE,
                        Input.LINE,
                        Input.NO_PROBLEM,
                        Input.PROBLEM,
                        isPlain(pattern, object(columns, false).orElseThrow()),
                        PlainSpelling.doubt(),
                        Sql.string(structure(columns).json()),
                        objects(files)));
    }

    private static Sql column(InferredType.Field column) {
        return Sql.of(
                "CAST(parsed.fields.? AS ?) AS ?",
                Sql.name(column.name()),
                column.shape().duckType(),
                Sql.name(column.name()));
    }

    private static Sql objects(List<JsonFile> files) {
        return Sql.of(
                "read_json_objects(?, format = ?, compression = ?, hive_partitioning = false)",
                SourceFile.list(files.stream().map(file -> file.file().path()).toList()),
                switch (files.get(0).framing()) {
                    case LINES -> Sql.of("'newline_delimited'");
                    case ARRAY -> Sql.of("'array'");
                    case SEQUENCE -> Sql.of("'unstructured'");
                },
                files.get(0).file().compression().option());
    }

    /**
     * Keys that come in their usual order cannot repeat. No pattern can tell whether a double keeps a long number, so those are printed again.
     */
    private static Sql isPlain(String ordered, String unordered) {
        return Sql.of(
                "CASE WHEN CASE WHEN ? THEN false WHEN ? THEN list_unique(json_keys(json)) < len(json_keys(json)) ELSE true END"
                        + " THEN false WHEN NOT regexp_matches(json, ?) THEN true"
                        + " ELSE list_bool_and([NOT contains(n, '.') OR coalesce(CAST(TRY_CAST(n AS DOUBLE) AS VARCHAR) = n, false)"
                        + " FOR n IN regexp_extract_all(json, ?, 1)]) END",
                PlainSpelling.matches(Sql.of("json"), "\\s*" + ordered + "\\s*"),
                PlainSpelling.matches(Sql.of("json"), "\\s*" + unordered + "\\s*"),
                Sql.string(LONG_NUMBER),
                Sql.string(LONG_NUMBER));
    }

    /** It need not refuse broken JSON, which DuckDB's parser does. */
    private static Optional<String> pattern(InferredType shape) {
        if (shape instanceof InferredType.Leaf leaf) {
            return leaf(leaf.type(), leaf.rounds());
        } else if (shape instanceof InferredType.Items items) {
            return pattern(items.element())
                    .filter(element -> element.length() <= LONGEST_PATTERN)
                    .map(element ->
                            "\\[\\s*(?:(?:" + element + "|null)\\s*(?:,\\s*(?:" + element + "|null)\\s*)*)?\\]");
        } else if (shape instanceof InferredType.Struct struct
                && !struct.fields().isEmpty()) {
            return object(struct, true);
        }
        return shape instanceof InferredType.Nothing ? Optional.of("null") : Optional.empty();
    }

    private static Optional<String> object(InferredType.Struct struct, boolean ordered) {
        var members = new StringJoiner(ordered ? ")?(?:" : "|", "\\{\\s*(?:", ordered ? ")?\\}" : ")*\\}");
        for (InferredType.Field field : struct.fields()) {
            Optional<String> value = pattern(field.shape());
            // DuckDB would name the field as its key is written.
            if (value.isEmpty() || !field.key().orElse(field.name()).equals(field.name())) {
                return Optional.empty();
            }
            String key = Pattern.quote(new RawValue.Scalar(RawValue.Kind.STRING, field.name()).json());
            members.add(key + "\\s*:\\s*(?:" + value.get() + "|null)\\s*(?:,\\s*)?");
        }
        return Optional.of(members.toString());
    }

    private static Optional<String> leaf(Type type, boolean rounds) {
        return switch (type.typeId()) {
            case STRING -> Optional.of(STRING);
            case BOOLEAN -> Optional.of("true|false");
            case INTEGER, LONG -> Optional.of(WHOLE.formatted(18));
            case DOUBLE -> Optional.of(WHOLE.formatted(NumberRange.DOUBLE_DIGITS - 1) + "|" + FRACTION);
            case FLOAT ->
                Optional.of(PlainSpelling.decimal(NumberRange.FLOAT_DIGITS, 20)).filter(pattern -> rounds);
            case DECIMAL -> {
                var decimal = (Types.DecimalType) type;
                yield Optional.of(PlainSpelling.decimal(
                        Math.min(NumberRange.DOUBLE_DIGITS, decimal.precision() - decimal.scale()), decimal.scale()));
            }
            default -> PlainSpelling.ofQuoted(type).map(pattern -> '"' + pattern + '"');
        };
    }

    /** What json_transform takes. It makes NULL of what does not fit, so all that may not is left to a cast. */
    private static RawValue structure(InferredType shape) {
        if (shape instanceof InferredType.Struct struct) {
            return new RawValue.Fields(
                    struct.fields().stream().map(InferredType.Field::name).toList(),
                    struct.fields().stream()
                            .map(field -> structure(field.shape()))
                            .toList());
        } else if (shape instanceof InferredType.Items items) {
            return new RawValue.Items(List.of(structure(items.element())));
        }
        Type.TypeID type = shape instanceof InferredType.Leaf leaf ? leaf.type().typeId() : Type.TypeID.STRING;
        return new RawValue.Scalar(
                RawValue.Kind.STRING,
                switch (type) {
                    case BOOLEAN -> "BOOLEAN";
                    case DOUBLE -> "DOUBLE";
                    default -> "VARCHAR";
                });
    }
}
