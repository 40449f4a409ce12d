package dev.growler.executor;

import org.apache.iceberg.catalog.TableIdentifier;

/** A round of automatic upkeep that a table is due for. Two for the same table are equal. */
public record DueUpkeep(TableIdentifier table) {}
