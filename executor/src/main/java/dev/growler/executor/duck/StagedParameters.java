package dev.growler.executor.duck;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.Binding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Hands the parameters of a batch to DuckDB as tables: one for each combination of types, as each casts in its own way. */
public final class StagedParameters {
    private static final int MOST_TABLES = 200;
    private static final int LAST_PLAIN_YEAR = 9999;

    /** How a parameter's values travel. Those that the appender might change go as text, and are cast as constants are. */
    private record Carrier(Object kind, int scale, boolean asText, boolean nanos) {
        static Carrier of(Object value) {
            LocalDateTime time = value instanceof OffsetDateTime instant
                    ? instant.toLocalDateTime()
                    : value instanceof LocalDate date
                            ? date.atStartOfDay()
                            : value instanceof LocalDateTime local ? local : null;
            boolean unusual = time != null
                    && (time.getYear() < 1
                            || time.getYear() > LAST_PLAIN_YEAR
                            || time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0);
            return new Carrier(
                    value instanceof TypedText typed ? typed.type() : value.getClass(),
                    value instanceof BigDecimal decimal ? Math.max(0, decimal.scale()) : 0,
                    unusual
                            || value instanceof TypedText
                            || value instanceof BigInteger
                            || value instanceof LocalTime
                            || value instanceof OffsetTime,
                    unusual && ParameterValues.isInNanos(value));
        }
    }

    private StagedParameters() {}

    /** An entry that holds a list, a map or a very long decimal is bound as constants. */
    public static List<Binding> of(List<List<@Nullable Object>> entries, Workspace workspace) {
        var groups = new LinkedHashMap<List<@Nullable Carrier>, List<List<@Nullable Object>>>();
        var bindings = new ArrayList<Binding>();
        @Nullable Carrier[] carriers = firstCarriers(entries);
        List<List<@Nullable Object>> group = null;
        for (List<@Nullable Object> entry : entries) {
            boolean flat = true;
            for (int i = 0; i < carriers.length; i++) {
                Object value = entry.get(i);
                flat &= isFlat(value);
                // NULL goes with whatever type came before it.
                if (value != null && isFlat(value)) {
                    Carrier carrier = Carrier.of(value);
                    group = carrier.equals(carriers[i]) ? group : null;
                    carriers[i] = carrier;
                }
            }
            if (flat && group == null) {
                List<@Nullable Carrier> key = Arrays.asList(carriers.clone());
                group = groups.size() < MOST_TABLES
                        ? groups.computeIfAbsent(key, absent -> new ArrayList<>())
                        : groups.get(key);
            }
            if (flat && group != null) {
                group.add(entry);
            } else {
                bindings.add(ParameterValues.bind(entry));
            }
        }
        groups.forEach((key, rows) -> bindings.add(stage(key, rows, workspace)));
        return bindings;
    }

    private static @Nullable Carrier[] firstCarriers(List<List<@Nullable Object>> entries) {
        var carriers = new Carrier[entries.get(0).size()];
        Arrays.setAll(
                carriers,
                i -> values(entries, i)
                        .filter(StagedParameters::isFlat)
                        .findFirst()
                        .map(Carrier::of)
                        .orElse(null));
        return carriers;
    }

    private static boolean isFlat(@Nullable Object value) {
        return value instanceof BigDecimal decimal
                ? ParameterValues.digits(decimal) <= ParameterValues.MOST_DIGITS
                : !(value instanceof List || value instanceof Map);
    }

    private static Binding stage(
            List<@Nullable Carrier> carriers, List<List<@Nullable Object>> rows, Workspace workspace) {
        var columns = new ArrayList<>(List.of(Sql.of("CAST(NULL AS INTEGER) AS ?", Binding.ENTRY)));
        var values = new ArrayList<Sql>();
        for (int i = 0; i < carriers.size(); i++) {
            Carrier carrier = carriers.get(i);
            Sql name = Sql.name(RowAddress.HIDDEN + "_parameter" + i);
            Optional<Sql> type = (carrier != null && carrier.kind().equals(BigDecimal.class)
                            ? values(rows, i)
                                    .max(Comparator.comparing(value -> ParameterValues.digits((BigDecimal) value)))
                            : values(rows, i).findFirst())
                    .map(ParameterValues::type);
            boolean asText = carrier == null || carrier.asText();
            columns.add(
                    Sql.of("CAST(NULL AS ?) AS ?", type.filter(own -> !asText).orElse(Sql.of("VARCHAR")), name));
            values.add(type.map(own -> asText ? Sql.of("(CAST(? AS ?))", name, own) : name)
                    .orElse(Sql.NULL));
        }
        String table = workspace.newName();
        workspace.stage(table, Sql.of("SELECT ? LIMIT 0", Sql.list(columns)));
        try (DuckDBAppender appender = workspace.duck().connection().createAppender("temp", "main", table)) {
            int entry = 0;
            for (List<@Nullable Object> row : rows) {
                workspace.duck().checkCancelled();
                appender.beginRow().append(entry++);
                for (int i = 0; i < row.size(); i++) {
                    append(row.get(i), carriers.get(i), appender);
                }
                appender.endRow();
            }
            // Closing would lose a failure.
            appender.flush();
        } catch (SQLException e) {
            throw workspace.duck().errors().explain(e, Sql.EMPTY);
        }
        return new Binding(values, Map.of(), Optional.of(table));
    }

    private static Stream<Object> values(List<List<@Nullable Object>> rows, int parameter) {
        return rows.stream().flatMap(row -> Stream.ofNullable(row.get(parameter)));
    }

    private static void append(@Nullable Object value, @Nullable Carrier carrier, DuckDBAppender to)
            throws SQLException {
        if (value == null || carrier == null || (value instanceof TypedText typed && typed.text() == null)) {
            to.appendNull();
        } else if (carrier.asText()) {
            to.append(ParameterValues.text(value));
        } else if (value instanceof String text) {
            to.append(text);
        } else if (value instanceof Long number) {
            to.append(number);
        } else if (value instanceof Integer number) {
            to.append(number);
        } else if (value instanceof Double number) {
            to.append(number);
        } else if (value instanceof BigDecimal number) {
            to.append(number.setScale(carrier.scale(), RoundingMode.UNNECESSARY));
        } else if (value instanceof Boolean truth) {
            to.append(truth);
        } else if (value instanceof LocalDate date) {
            to.appendEpochDays((int) date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            to.appendEpochMicros(micros(time.atOffset(ZoneOffset.UTC)));
        } else if (value instanceof OffsetDateTime instant) {
            to.appendEpochMicros(micros(instant));
        } else if (value instanceof Float number) {
            to.append(number);
        } else if (value instanceof Short number) {
            to.append(number);
        } else if (value instanceof Byte number) {
            to.append(number);
        } else if (value instanceof UUID id) {
            to.append(id);
        } else {
            to.append((byte[]) value);
        }
    }

    private static long micros(OffsetDateTime instant) {
        return instant.toEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }
}
