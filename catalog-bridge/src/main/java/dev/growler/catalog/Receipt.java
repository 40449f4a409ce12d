package dev.growler.catalog;

import org.apache.iceberg.TableMetadata;

/** A table as a commit has left it, and where that metadata is stored. */
public record Receipt(TableMetadata metadata, String location) {}
