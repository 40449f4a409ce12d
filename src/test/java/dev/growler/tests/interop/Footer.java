package dev.growler.tests.interop;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.ContentFile;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;

/** What a Parquet file says of itself. */
final class Footer {
    private Footer() {}

    static ParquetMetadata of(ContentFile<?> file) throws IOException {
        try (var reader = ParquetFileReader.open(new LocalInputFile(path(file)))) {
            return reader.getFooter();
        }
    }

    static Path path(ContentFile<?> file) {
        return Path.of(file.location().substring("file://".length()));
    }
}
