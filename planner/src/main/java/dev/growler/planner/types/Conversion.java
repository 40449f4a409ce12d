package dev.growler.planner.types;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A source's value in its column's type.
 *
 * @param flaws the ways in which it may not fit, each with the test that finds it
 */
public record Conversion(Sql value, List<Flaw> flaws) {
    /** One other than UTC's, after a time of day. DuckDB's cast would drop it. */
    private static final String OFFSET = ":\\d\\d(\\.\\d*)?\\s*[-+][0:]*[1-9]";

    /** The name of a time zone, after a time of day. */
    private static final String ZONE = ":\\d\\d(\\.\\d*)?\\s+[A-Za-z]";

    public record Flaw(Sql test, String reason) {
        public Flaw within(UnaryOperator<Sql> parent) {
            return new Flaw(parent.apply(test), reason);
        }
    }

    record Field(String name, Conversion conversion) {}

    public static Conversion flawless(Sql value) {
        return new Conversion(value, List.of());
    }

    /** A conversion whose result is NULL where the source's value does not fit. */
    public static Conversion unlessNull(Sql source, Sql result, String reason) {
        return new Conversion(
                result, List.of(new Flaw(Sql.of("(? IS NOT NULL AND ? IS NULL)", source, result), reason)));
    }

    /** Converts the result further, and keeps the flaws of both steps. */
    public Conversion then(Function<Sql, Conversion> step) {
        Conversion next = step.apply(value);
        return new Conversion(
                next.value(),
                Stream.concat(flaws.stream(), next.flaws().stream()).toList());
    }

    public boolean leavesAlone(Sql source) {
        return flaws.isEmpty() && value.text().equals(source.text());
    }

    /** For each flaw, the column's {@link #problem} in the rows that have the flaw, and NULL in the others. */
    public List<Sql> problems(String column, Sql source) {
        return flaws.stream()
                .map(flaw -> Sql.of(
                        "CASE WHEN ? THEN ? END",
                        flaw.test(),
                        problem(Sql.string(column), Sql.of("CAST(? AS VARCHAR)", source), Sql.string(flaw.reason()))))
                .toList();
    }

    /** A struct's fields go by name. Those that the type lacks are dropped: whether they may be has been settled. */
    public static Conversion of(Sql value, TypeName source, Type target, String name) {
        return of(value, source, target, name, 0);
    }

    private static Conversion of(Sql value, TypeName source, Type target, String name, int depth) {
        if (SourceTypes.isNull(source)) {
            // A quick reading has seen only the first rows, and checks the others only if the value is used.
            return exact(
                    Sql.of(
                            "CASE WHEN ? IS NOT NULL THEN error(?) END",
                            value,
                            Sql.string(name + " has a value after all")),
                    target);
        } else if (target.isVariantType()) {
            return flawless(DuckValues.toVariant(value));
        } else if (source instanceof TypeName.Simple simple && target.isPrimitiveType()) {
            return simple(value, simple, target, name);
        } else if (target.typeId() == Type.TypeID.STRING) {
            return json(value, source, name);
        } else if (source instanceof TypeName.StructOf struct && target.isStructType()) {
            return struct(value, struct, target.asStructType(), name, depth);
        } else if (source instanceof TypeName.ListOf list && target.isListType()) {
            return ofList(
                    value, item -> of(item, list.element(), target.asListType().elementType(), name, depth + 1), depth);
        } else if (source instanceof TypeName.MapOf map && target.isMapType()) {
            return ofMap(
                    value,
                    key -> of(key, map.key(), target.asMapType().keyType(), name, depth + 1),
                    item -> of(item, map.value(), target.asMapType().valueType(), name, depth + 1),
                    depth);
        }
        throw new GrowlerException(
                SqlState.TYPE_MISMATCH,
                "Cannot load %s: the source has %s there, and the table has %s"
                        .formatted(name, SourceTypes.kind(source), DuckTypes.of(target)));
    }

    private static Conversion json(Sql value, TypeName source, String name) {
        Type text = Types.StringType.get();
        return Leaves.rewrite(
                        value,
                        name,
                        source,
                        (leaf, inner) -> SourceTypes.primitive(leaf.type())
                                .flatMap(type -> Recoding.of(inner, type, text, leaf.subject()))
                                .map(Recoding::conversion)
                                .orElseGet(() -> flawless(inner)))
                .then(recoded -> exact(Sql.of("CASE WHEN ? IS NOT NULL THEN to_json(?) END", value, recoded), text));
    }

    private static Conversion simple(Sql value, TypeName.Simple source, Type target, String name) {
        String subject = name.contains(".") ? "its field " + name : "it";
        if (source.name().equals("TIME_NS") && target.typeId() == Type.TypeID.TIME) {
            return new Conversion(
                    DuckTypes.cast(value, target),
                    List.of(new Flaw(
                            Sql.of("(epoch_ns(?) % 1000 <> 0)", value),
                            subject + " has nanoseconds, which the type TIME cannot hold. Cast it with add_columns")));
        } else if (source.name().equals("GEOMETRY") && target.typeId() == Type.TypeID.BINARY) {
            return flawless(Sql.of("ST_AsWKB(?)", value));
        }
        Optional<Type> own = SourceTypes.primitive(source);
        return own.flatMap(type -> Recoding.of(value, type, target, subject))
                .map(step -> step.conversion()
                        .then(recoded -> primitive(recoded, Optional.of(step.type()), target, subject)))
                .orElseGet(() -> primitive(value, own, target, subject));
    }

    /** @param own the value's type, if Iceberg has one like it */
    private static Conversion primitive(Sql value, Optional<Type> own, Type target, String subject) {
        if (target.typeId() == Type.TypeID.TIMESTAMP
                && own.filter(type -> type.typeId() == Type.TypeID.TIMESTAMP_NANO)
                        .isPresent()) {
            return new Conversion(
                    DuckTypes.cast(value, target),
                    List.of(new Flaw(
                            Sql.of("(epoch_ns(?) % 1000 <> 0)", value),
                            "%s has nanoseconds, which the type %s cannot hold. Cast it with add_columns, or load into a table of format version 3"
                                    .formatted(subject, DuckTypes.of(target)))));
        }
        if (target.typeId() == Type.TypeID.STRING
                || own.filter(type -> alwaysFits(type, target)).isPresent()) {
            return exact(value, target);
        }
        Sql cast = Sql.of("TRY_CAST(? AS ?)", value, DuckTypes.of(target));
        Sql changed = own.map(type -> isChanged(value, type, cast, target)).orElse(Sql.FALSE);
        return new Conversion(
                cast,
                List.of(new Flaw(
                        Sql.of("(? IS NOT NULL AND (? IS NULL OR ?))", value, cast, changed),
                        "%s does not fit the type %s exactly".formatted(subject, DuckTypes.of(target)))));
    }

    private static boolean alwaysFits(Type source, Type target) {
        return TypeUtil.isPromotionAllowed(source, target.asPrimitiveType())
                || (isTimestamp(source) && isTimestamp(target) && target.typeId() == Type.TypeID.TIMESTAMP);
    }

    /** DuckDB's casts round and cut without a word. Only a float is expected to be near, and not equal. */
    private static Sql isChanged(Sql value, Type source, Sql cast, Type target) {
        if (source.typeId() == Type.TypeID.STRING) {
            return switch (target.typeId()) {
                case INTEGER, LONG, DECIMAL ->
                    Sql.of(
                            "? OR ? OR ?",
                            hasMoreDecimals(value, target instanceof Types.DecimalType decimal ? decimal.scale() : 0),
                            differs(value, cast, Sql.of("DECIMAL(38,18)")),
                            differs(value, cast, Sql.of("DOUBLE")));
                case FLOAT, DOUBLE ->
                    Sql.of(
                            "(regexp_full_match(trim(?), '[-+]{0,1}[0-9]+') AND TRY_CAST(? AS HUGEINT) IS DISTINCT FROM TRY_CAST(? AS HUGEINT))",
                            value,
                            value,
                            cast);
                case DATE -> differs(value, cast, Sql.of("TIMESTAMP"));
                case TIME ->
                    Sql.of(
                            "? OR regexp_matches(?, ?) OR ?",
                            endsInWord(value, "[\\w/+-]"),
                            value,
                            Sql.string(OFFSET),
                            isTooFine(value, target));
                case TIMESTAMP, TIMESTAMP_NANO ->
                    DuckTypes.isZoned(target)
                            ? Sql.of("? OR ?", endsInWord(value, "[a-z]"), isTooFine(value, target))
                            : Sql.of("? OR ?", isOutsideUtc(value), isTooFine(value, target));
                default -> Sql.FALSE;
            };
        }
        boolean isNear = DuckTypes.isFloating(target)
                && (DuckTypes.isFloating(source)
                        || (source instanceof Types.DecimalType decimal && decimal.scale() > 0));
        return isNear ? Sql.FALSE : Sql.of("TRY_CAST(? AS ?) IS DISTINCT FROM ?", cast, DuckTypes.of(source), value);
    }

    /** Whether the text of a timestamp has an offset other than UTC's, or names a zone that has one at that time. */
    private static Sql isOutsideUtc(Sql text) {
        return Sql.of(
                "(regexp_matches(?, ?) OR CASE WHEN regexp_matches(?, ?)"
                        + " THEN timezone('UTC', TRY_CAST(? AS TIMESTAMPTZ)) IS DISTINCT FROM TRY_CAST(? AS TIMESTAMP) ELSE false END)",
                text,
                Sql.string(OFFSET),
                text,
                Sql.string(ZONE),
                text,
                text);
    }

    /** Whether a time is followed by a word of these characters, other than a name of UTC. DuckDB drops PM, and takes BST for Bangladesh. */
    private static Sql endsInWord(Sql text, String characters) {
        return Sql.of(
                "(regexp_matches(?, ?) AND NOT regexp_matches(?, ?))",
                text,
                Sql.string("(?i):\\d\\d(\\.\\d*)?\\s*[a-z]%s*\\s*$".formatted(characters)),
                text,
                Sql.string("(?i)[\\d\\s](Z|UTC|GMT)\\s*$"));
    }

    /** Whether the text of a time has more digits in its fraction of a second than the type keeps. */
    private static Sql isTooFine(Sql text, Type target) {
        int digits = target.typeId() == Type.TypeID.TIMESTAMP_NANO ? 9 : 6;
        return Sql.of("regexp_matches(?, ?)", text, Sql.string("\\.[0-9]{%d,}[1-9]".formatted(digits)));
    }

    /** Whether a number that is written without an exponent has a digit other than zero beyond this scale. */
    private static Sql hasMoreDecimals(Sql text, int scale) {
        return Sql.of("regexp_matches(?, ?)", text, Sql.string("\\.[0-9]{%d,}[1-9][0-9]*$".formatted(scale)));
    }

    private static Sql differs(Sql one, Sql other, Sql type) {
        return Sql.of("coalesce(TRY_CAST(? AS ?) <> TRY_CAST(CAST(? AS VARCHAR) AS ?), false)", one, type, other, type);
    }

    private static Conversion struct(
            Sql value, TypeName.StructOf source, Types.StructType target, String name, int depth) {
        var fields = new ArrayList<Field>();
        for (Types.NestedField field : target.fields()) {
            Conversion converted = Names.find(
                            field.name(), source.fields(), given -> given.name().text())
                    .map(given -> of(
                            Sql.of(
                                    "struct_extract(?, ?)",
                                    value,
                                    Sql.string(given.name().text())),
                            given.type(),
                            field.type(),
                            name + "." + field.name(),
                            depth))
                    .orElseGet(() -> absent(field));
            fields.add(new Field(field.name(), converted));
        }
        return ofStruct(value, fields);
    }

    static Conversion ofStruct(Sql struct, List<Field> fields) {
        Sql packed = Sql.list(
                fields,
                field -> Sql.of(
                        "? := ?", Sql.name(field.name()), field.conversion().value()));
        return new Conversion(
                Sql.of("CASE WHEN ? IS NOT NULL THEN struct_pack(?) END", struct, packed),
                fields.stream()
                        .flatMap(field -> field.conversion().flaws().stream())
                        .toList());
    }

    static Conversion ofMap(Sql map, Function<Sql, Conversion> ofKey, Function<Sql, Conversion> ofValue, int depth) {
        Conversion entries = ofList(
                Sql.of("map_entries(?)", map),
                entry -> {
                    Conversion key = ofKey.apply(Sql.of("struct_extract(?, 'key')", entry));
                    Conversion item = ofValue.apply(Sql.of("struct_extract(?, 'value')", entry));
                    return new Conversion(
                            Sql.of("{key: ?, value: ?}", key.value(), item.value()),
                            Stream.concat(key.flaws().stream(), item.flaws().stream())
                                    .toList());
                },
                depth);
        // A key that does not fit is NULL, which no map takes.
        Sql flawed = Sql.join(
                " OR ",
                Stream.concat(Stream.of(Sql.FALSE), entries.flaws().stream().map(Flaw::test))
                        .toList());
        return new Conversion(
                Sql.of("CASE WHEN (?) IS NOT TRUE THEN map_from_entries(?) END", flawed, entries.value()),
                entries.flaws());
    }

    static Conversion ofList(Sql list, Function<Sql, Conversion> ofItem, int depth) {
        Sql item = Sql.name(RowAddress.HIDDEN + "_item" + depth);
        UnaryOperator<Sql> mapped = body -> Sql.of("list_transform(?, lambda ?: ?)", list, item, body);
        Conversion converted = ofItem.apply(item);
        return new Conversion(
                mapped.apply(converted.value()),
                converted.flaws().stream()
                        .map(flaw -> flaw.within(test -> Sql.of("list_contains(?, true)", mapped.apply(test))))
                        .toList());
    }

    private static Conversion absent(Types.NestedField field) {
        return new Conversion(DuckValues.defaultOf(field), List.of());
    }

    private static Conversion exact(Sql value, Type target) {
        return new Conversion(DuckTypes.cast(value, target), List.of());
    }

    private static boolean isTimestamp(Type type) {
        return type.typeId() == Type.TypeID.TIMESTAMP || type.typeId() == Type.TypeID.TIMESTAMP_NANO;
    }

    /**
     * What is wrong with a row. All three are VARCHAR expressions.
     *
     * @param column NULL if the whole row is malformed; the value is then its text
     * @param reason as in "it is not a whole number"
     */
    public static Sql problem(Sql column, Sql value, Sql reason) {
        return Sql.of("struct_pack(name := ?, value := ?, reason := ?)", column, value, reason);
    }
}
