package dev.growler.catalog.change;

import org.apache.iceberg.TableMetadata;

/** CREATE OR REPLACE: a new definition without rows, which keeps the table's history. */
public record Replacement(TableMetadata metadata) implements Definition {}
