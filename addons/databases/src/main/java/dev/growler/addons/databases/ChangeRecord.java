package dev.growler.addons.databases;

import static java.util.stream.Collectors.joining;

import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.SourceTable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The value of one of Debezium's records. */
public record ChangeRecord(Struct value) {
    public static Optional<ChangeRecord> of(SourceRecord record) {
        return record.value() instanceof Struct struct ? Optional.of(new ChangeRecord(struct)) : Optional.empty();
    }

    /** A list of tables for a connector, which takes regular expressions. */
    public static String patterns(List<SourceTable> tables) {
        return tables.stream().map(table -> pattern(table.fullName())).collect(joining(","));
    }

    public static String pattern(String name) {
        return name.codePoints().mapToObj(point -> "\\x{%x}".formatted(point)).collect(joining());
    }

    /** Empty if it has no such field. */
    public String text(String field) {
        return value.schema().field(field) == null ? "" : Objects.toString(value.get(field), "");
    }

    public String source(String field) {
        return new ChangeRecord(value.getStruct("source")).text(field);
    }

    public Instant time() {
        return Instant.EPOCH.plus(Long.parseLong(source("ts_us")), ChronoUnit.MICROS);
    }

    public ChangeStream.Operation operation() {
        return switch (text("op")) {
            case "c" -> ChangeStream.Operation.CREATE;
            case "u" -> ChangeStream.Operation.UPDATE;
            case "d" -> ChangeStream.Operation.DELETE;
            default -> throw new IllegalStateException("Unknown operation " + text("op"));
        };
    }

    /** Whether its rows have a field for every column of their table, which they do unless that has been altered. */
    public boolean fits(List<String> fields) {
        Schema row = value.schema().field("after").schema();
        return fields.stream().allMatch(field -> row.field(field) != null);
    }

    /** The values of {@code before} or {@code after}, or none. The function gets each but NULL. */
    public List<@Nullable String> row(
            String side, List<String> fields, BiFunction<Integer, Object, @Nullable String> text) {
        Struct row = value.getStruct(side);
        var values = new ArrayList<@Nullable String>(row == null ? 0 : fields.size());
        for (int i = 0; row != null && i < fields.size(); i++) {
            Object cell = row.getWithoutDefault(fields.get(i));
            values.add(cell == null ? null : text.apply(i, cell));
        }
        return values;
    }
}
