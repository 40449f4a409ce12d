package dev.growler.ingest.load;

import java.util.List;

/**
 * What a COPY INTO comes to: each table's part, and what the user is to be told.
 *
 * @param refreshes whether the materialized views that depend on the tables are to be refreshed with them
 */
public record LoadPlan(List<TableLoad> tables, List<String> notices, boolean refreshes) {}
