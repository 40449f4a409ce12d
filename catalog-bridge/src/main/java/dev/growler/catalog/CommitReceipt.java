package dev.growler.catalog;

import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * A table as a commit has left it, and where that metadata is stored.
 *
 * @param previous main's snapshot before the commit
 */
public record CommitReceipt(TableMetadata metadata, Optional<String> location, Optional<Snapshot> previous) {}
