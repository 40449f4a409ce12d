package dev.growler.tests.interop;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.Arguments;

/** Iceberg's Java library reads our rows, and finds in each file what the manifest says of it. */
@Tag("long")
class JavaReaderTest extends ReaderContract {
    @Override
    Reader reader() {
        return new JavaReader();
    }

    @Override
    void audit() throws IOException {
        FileAudit.check(lake, "t");
    }

    @Override
    Stream<Arguments> tables() {
        return Stream.concat(
                super.tables(),
                Stream.of(
                        arguments("'write.format.default' = 'avro'", Sample.except()),
                        arguments("'write.format.default' = 'orc'", Sample.except())));
    }
}
