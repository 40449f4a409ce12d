package dev.growler.server.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives schemas, tables and constraints their object ids. Iceberg has none, so they last as long as the server runs. */
public final class ObjectIds {
    /** Those below are PostgreSQL's own. */
    private static final long FIRST = 16_384;

    private final Map<List<String>, Long> ids = new HashMap<>();

    synchronized long of(String... path) {
        return ids.computeIfAbsent(List.of(path), any -> FIRST + ids.size());
    }
}
