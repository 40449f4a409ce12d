package dev.growler.ingest.load;

import java.util.List;

/** What a COPY INTO comes to: each table's part, and what the user is to be told. */
public record LoadPlan(List<TableLoad> tables, List<String> notices) {}
