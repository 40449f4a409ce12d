package dev.growler.planner.statement;

import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import java.util.ArrayList;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The user's statement as SQL for DuckDB: their own text, but for the ranges that stand for something of ours. */
public final class UserText {
    private record Replacement(int end, Sql sql) {}

    private final NavigableMap<Integer, Replacement> replacements = new TreeMap<>();

    /** Has a range read as other SQL, which also covers any replacement within it. */
    public void replace(int from, int to, Sql sql) {
        replacements.put(from, new Replacement(to, sql));
    }

    public Sql sql(Span span) {
        var parts = new ArrayList<Sql>();
        int at = span.offset();
        for (var entry : replacements.subMap(span.offset(), span.end()).entrySet()) {
            if (entry.getKey() >= at && entry.getValue().end() <= span.end()) {
                parts.add(Sql.user(span.slice(at, entry.getKey()).text(), at));
                parts.add(entry.getValue().sql());
                at = entry.getValue().end();
            }
        }
        parts.add(Sql.user(span.slice(at, span.end()).text(), at));
        return Sql.join("", parts);
    }
}
