package dev.growler.catalog.cache;

import dev.growler.catalog.storage.LocalPaths;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.io.FileIO;

/**
 * What a statement needs of a table's remote Parquet file.
 *
 * @param columns tells the ids of the columns, unless it needs all
 * @param rowGroups those that it needs, unless it needs all
 */
public record FilePart(FileIO io, ContentFile<?> file, Optional<IntPredicate> columns, Optional<BitSet> rowGroups) {
    public static FilePart whole(FileIO io, ContentFile<?> file) {
        return new FilePart(io, file, Optional.empty(), Optional.empty());
    }

    public static FilePart footer(FileIO io, ContentFile<?> file) {
        return new FilePart(io, file, Optional.empty(), Optional.of(new BitSet()));
    }

    /** Whether a file is one of those that are read from the cache. */
    public static boolean isFetched(ContentFile<?> file) {
        return file.format() == FileFormat.PARQUET
                && file.keyMetadata() == null
                && !LocalPaths.isLocal(file.location());
    }

    public String location() {
        return file.location();
    }

    boolean isWhole() {
        return columns.isEmpty() && rowGroups.isEmpty();
    }
}
