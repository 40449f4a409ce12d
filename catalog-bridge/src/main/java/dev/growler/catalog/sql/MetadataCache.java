package dev.growler.catalog.sql;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.cache.Caches;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** The metadata that a connection last read or wrote for each table. Parsing it anew takes longer with every snapshot. */
final class MetadataCache {
    private static final int TABLES = 64;
    /** Each snapshot keeps the manifest list that it has read, so metadata is not handed on for ever. */
    private static final int COMMITS = 64;

    private record Entry(TableMetadata metadata, int commits) {}

    private final Cache<TableIdentifier, Entry> entries = Caches.create(TABLES);

    TableMetadata read(TableIdentifier table, String location, Supplier<TableMetadata> reader) {
        Entry entry = Optional.ofNullable(entries.getIfPresent(table))
                .filter(known -> location.equals(known.metadata().metadataFileLocation()) && known.commits() < COMMITS)
                .orElseGet(() -> new Entry(reader.get(), 0));
        entries.put(table, entry);
        return entry.metadata();
    }

    void wrote(TableIdentifier table, TableMetadata metadata) {
        entries.put(
                table,
                new Entry(
                        metadata,
                        Optional.ofNullable(entries.getIfPresent(table))
                                        .map(Entry::commits)
                                        .orElse(0)
                                + 1));
    }

    void clear() {
        entries.invalidateAll();
    }
}
