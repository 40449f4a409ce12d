package dev.growler.catalog.change;

import org.apache.iceberg.TableMetadata;

/** A new definition, worked out from the table's current one. It holds only for that. */
public record MetadataChange(TableMetadata metadata) implements Definition {}
