package dev.growler.addons.databases.postgres;

import dev.growler.addons.databases.ConnectorDialect;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A value as the server sent it, on its way through Debezium. Debezium's own reading fails on an infinite date, drops the
 * zone of a time, and respells intervals and shapes, so that a streamed row would differ from a copied one.
 */
public record PostgresText(String text) {
    // No text of PostgreSQL's has a NUL.
    private static final String UNCHANGED = "\0unchanged";
    private static final String PARSED = "\0parsed";

    /** Makes every column one of text. It is also given columns' defaults, which nothing reads. */
    public static final class Converter implements CustomConverter<SchemaBuilder, RelationalColumn> {
        @Override
        public void configure(Properties properties) {}

        @Override
        public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
            registration.register(SchemaBuilder.string().optional(), PostgresText::convert);
        }
    }

    /** Empty for a large value that an update has left as it was, which the log does not repeat. */
    static Optional<String> of(Object converted) {
        if (converted.equals(PARSED)) {
            throw ConnectorDialect.missingStandIn();
        }
        return Optional.of((String) converted).filter(text -> !text.equals(UNCHANGED));
    }

    private static @Nullable String convert(@Nullable Object value) {
        if (value instanceof PostgresText sent) {
            return sent.text;
        }
        return value == null
                ? null
                : UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value) ? UNCHANGED : PARSED;
    }
}
