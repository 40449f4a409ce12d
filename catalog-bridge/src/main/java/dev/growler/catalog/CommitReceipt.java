package dev.growler.catalog;

import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** A table as a commit has left it, and where that metadata is stored. */
public record CommitReceipt(TableMetadata metadata, Optional<String> location) {}
