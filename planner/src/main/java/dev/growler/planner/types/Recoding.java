package dev.growler.planner.types;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The step that comes before a cast which would otherwise change a value's meaning. DuckDB's casts go between bytes and
 * text by an escape syntax, and show an instant in the connection's time zone. A load uses UTF-8 and UTC.
 *
 * @param type the type that the value has after the step
 */
public record Recoding(Conversion conversion, Type type) {
    private static final Type TEXT = Types.StringType.get();
    private static final List<Map.Entry<String, Type>> VARIANT_TYPES = List.of(
            Map.entry("BLOB", Types.BinaryType.get()),
            Map.entry("VARCHAR", TEXT),
            Map.entry("TIMESTAMP_MICROS_TZ", Types.TimestampType.withZone()),
            Map.entry("TIMESTAMP_NANOS_TZ", Types.TimestampNanoType.withZone()));

    /** Empty if the cast needs no such step. The subject is what a flaw calls the value, such as "it". */
    public static Optional<Recoding> of(Sql value, Type source, Type target, String subject) {
        if (target.isVariantType()) {
            return Optional.empty();
        } else if (source.isVariantType()) {
            return Optional.of(new Recoding(ofVariant(value, target, subject), source));
        } else if (isBytes(source) && !isBytes(target)) {
            return Optional.of(decoded(value, target, subject));
        } else if (source.equals(TEXT) && isBytes(target)) {
            return flawless(Sql.of("encode(CAST(? AS VARCHAR))", value), Types.BinaryType.get());
        } else if (DuckTypes.isZoned(source) && !DuckTypes.isZoned(target)) {
            return inUtc(value, source, target);
        } else if (target.equals(Types.TimestampNanoType.withZone())
                && (source.equals(Types.TimestampType.withoutZone()) || source.equals(Types.DateType.get()))) {
            // Of all the casts from a local time to an instant, only the one to nanoseconds ignores the time zone.
            return flawless(Sql.of("TRY_CAST(? AS TIMESTAMPTZ)", value), Types.TimestampType.withZone());
        }
        return Optional.empty();
    }

    /** A variant says row by row which type it holds. */
    private static Conversion ofVariant(Sql variant, Type target, String subject) {
        Sql value = variant;
        var flaws = new ArrayList<Conversion.Flaw>();
        for (Map.Entry<String, Type> held : VARIANT_TYPES) {
            Sql holds = Sql.of("variant_typeof(?) = ?", variant, Sql.string(held.getKey()));
            Sql typed = Sql.of("TRY_CAST(? AS ?)", variant, DuckTypes.of(held.getValue()));
            Optional<Conversion> step =
                    of(typed, held.getValue(), target, subject).map(Recoding::conversion);
            if (step.isPresent()) {
                value = Sql.of(
                        "CASE WHEN ? THEN CAST(? AS VARIANT) ELSE ? END",
                        holds,
                        step.get().value(),
                        value);
                step.get().flaws().forEach(flaw -> flaws.add(flaw.within(test -> Sql.of("(? AND ?)", holds, test))));
            }
        }
        return new Conversion(value, flaws);
    }

    private static Recoding decoded(Sql bytes, Type target, String subject) {
        Sql text = Sql.of("try(decode(?))", bytes);
        if (target.typeId() == Type.TypeID.UUID) {
            text = Sql.of(
                    "CASE WHEN octet_length(?) = 16 THEN CAST(TRY_CAST(? AS UUID) AS VARCHAR) ELSE ? END",
                    bytes,
                    bytes,
                    text);
        }
        return new Recoding(Conversion.unlessNull(bytes, text, subject + " has bytes that are not UTF-8 text"), TEXT);
    }

    private static Optional<Recoding> inUtc(Sql instant, Type source, Type target) {
        Sql local = Sql.of("timezone('UTC', ?)", instant);
        if (target.equals(TEXT)) {
            return flawless(Sql.of("(CAST(? AS VARCHAR) || if(isfinite(?), '+00', ''))", local, local), TEXT);
        }
        return flawless(
                local,
                source.typeId() == Type.TypeID.TIMESTAMP
                        ? Types.TimestampType.withoutZone()
                        : Types.TimestampNanoType.withoutZone());
    }

    private static Optional<Recoding> flawless(Sql value, Type type) {
        return Optional.of(new Recoding(Conversion.flawless(value), type));
    }

    private static boolean isBytes(Type type) {
        return type.typeId() == Type.TypeID.BINARY || type.typeId() == Type.TypeID.FIXED;
    }
}
