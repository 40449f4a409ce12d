package dev.growler.addons.databases.mysql;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes over the types that Debezium would change. It makes 1970 of a zero date, leaves escapes in the labels of an ENUM,
 * gives a number in JSON digits that it never had, and decodes text with Java's tables.
 */
public final class LogValues implements CustomConverter<SchemaBuilder, RelationalColumn> {
    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        if (column.typeName().matches("(?i)DATE|DATETIME|TIMESTAMP|JSON|(ENUM|SET)( .*)?")) {
            registration.register(SchemaBuilder.string().optional(), LogValues::text);
        } else if (column.typeName().matches("(?i)(VAR)?CHAR|(TINY|MEDIUM|LONG)?TEXT")) {
            // Only a column's default, which nothing reads, comes as something else.
            registration.register(SchemaBuilder.bytes().optional(), value -> value instanceof byte[] ? value : null);
        }
    }

    /** An ENUM is its label's number, and a SET its bits. */
    private static @Nullable String text(@Nullable Object value) {
        if (value instanceof ZonedDateTime time) {
            return time.toInstant().equals(Instant.EPOCH)
                    ? null
                    : time.toInstant().toString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof byte[] json) {
            return MysqlJson.decode(json);
        }
        return value == null ? null : value.toString();
    }
}
