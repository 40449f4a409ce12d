package dev.growler.planner.read;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;

/**
 * A query that is not worth planning. Its tables are so small that pruning would cost more than reading them, and it has none
 * of the types and functions on which DuckDB's known faults depend: nested columns, arrays, variants, volatile calls and texts that become times.
 *
 * @param words every name in its text, folded
 * @param tinyTables those of few rows, by their views' folded names
 */
public record ShortQuery(Read read, Set<String> words, Map<List<String>, TableVersion> tinyTables) {
    private static final int LONGEST_TEXT = 2_000;
    private static final long LARGEST_FILE = 256 << 10;
    private static final long TINY_ROWS = 2_048;

    /** The keywords, types and functions that may stand before a bracket. */
    private static final Set<String> CALLS = Set.of("""
            select distinct from join on using where by having qualify limit offset union all as over filter \
            and or not in exists between like ilike case when then else cast try_cast decimal numeric varchar \
            count sum min max avg any_value bool_and bool_or string_agg row_number rank dense_rank \
            coalesce greatest least abs round floor ceil lower upper length trim substring replace concat \
            contains starts_with ends_with extract year month day strftime\
            """.split(" ", -1));

    /** The words and symbols that make nested types, or have DuckDB look at its catalog or at the rows first. */
    private static final Set<String> OTHER_SYNTAX = Set.of("[", "{", "ARRAY", "SHOW", "PIVOT", "PIVOT_WIDER");

    /** Whether a folded word is one of the keywords, types and functions that most often stand before a bracket. */
    public static boolean isCommonCall(String word) {
        return CALLS.contains(word);
    }

    /** Empty unless the query is one. Finding that out asks nothing of DuckDB. */
    public static Optional<ShortQuery> of(Sql query, Scope scope, Analyzer analyzer) {
        if (query.text().length() > LONGEST_TEXT || analyzer.hasDefinitions() || analyzer.hasCluster()) {
            return Optional.empty();
        }
        TableNameHints hints = TableNameHints.of(query);
        if (!hints.files().isEmpty() || !hints.calls().isEmpty() || hints.inspects() || hints.isRisky()) {
            return Optional.empty();
        }
        return plainWords(query)
                .flatMap(words -> tables(hints.tables(), scope)
                        .filter(tables -> !hints.equates() || !mayHaveTimes(words, tables.values()))
                        .map(tables -> of(query, words, tables)));
    }

    private static boolean mayHaveTimes(Set<String> words, Collection<TableVersion> tables) {
        return words.stream().anyMatch(word -> word.contains("time") || word.equals("interval"))
                || tables.stream()
                        .flatMap(table -> table.schema().columns().stream())
                        .anyMatch(column -> column.type().typeId().name().startsWith("TIME"));
    }

    private static ShortQuery of(Sql query, Set<String> words, Map<List<String>, TableVersion> tables) {
        var views = new ArrayList<Read.View>();
        var tinyTables = new HashMap<List<String>, TableVersion>();
        tables.forEach((name, table) -> {
            views.add(new Read.View(Scope.path(table.id()), ScanPlanner.forQuery(table, Expressions.alwaysTrue())));
            Snapshot snapshot = table.snapshot();
            if (snapshot != null && isAtMost(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP, TINY_ROWS)) {
                tinyTables.put(name, table);
            }
        });
        return new ShortQuery(new Read(query, views), words, tinyTables);
    }

    /** The folded names of its views. */
    public Set<List<String>> viewNames() {
        return read.views().stream().map(view -> Names.fold(view.name())).collect(Collectors.toSet());
    }

    private static Optional<Set<String>> plainWords(Sql query) {
        var tokens = new Tokens(new Span(query.text(), 0));
        var words = new HashSet<String>();
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token token = tokens.get(i);
            String word = Names.fold(token.value());
            if (OTHER_SYNTAX.contains(tokens.keyword(i))
                    || (token.isName() && tokens.are(i + 1, "(") && !CALLS.contains(word))) {
                return Optional.empty();
            }
            // A text may name a table too.
            words.add(word);
        }
        return Optional.of(words);
    }

    /** The tables by the folded names of their views, if all are small. */
    private static Optional<Map<List<String>, TableVersion>> tables(List<Name> names, Scope scope) {
        var tables = new LinkedHashMap<List<String>, TableVersion>();
        for (Name name : names) {
            Optional<TableVersion> table = smallTable(name, scope);
            if (table.isEmpty()) {
                return Optional.empty();
            }
            TableIdentifier id = table.get().id();
            TableVersion namesake = tables.put(Names.fold(Scope.path(id)), table.get());
            if (namesake != null && !namesake.id().equals(id)) {
                return Optional.empty();
            }
        }
        scope.catalog()
                .checkOneMoment(tables.values().stream().map(TableVersion::id).collect(Collectors.toSet()));
        return Optional.of(tables);
    }

    /** A table of a nested schema needs several views, and one that cannot be read needs the planner's error. */
    private static Optional<TableVersion> smallTable(Name name, Scope scope) {
        try {
            return scope.findTable(name.parts())
                    .filter(id -> id.namespace().length() == 1)
                    .map(scope::load)
                    .filter(ShortQuery::isSmall);
        } catch (GrowlerException e) {
            return Optional.empty();
        }
    }

    /** Whether it is flat, and at most one small local file without deletes. */
    private static boolean isSmall(TableVersion table) {
        Snapshot snapshot = table.snapshot();
        return table.schema().columns().stream()
                        .allMatch(column -> column.type().isPrimitiveType())
                && LocalPaths.isLocal(table.metadata().location())
                && (snapshot == null
                        || (isAtMost(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP, 1)
                                && isAtMost(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0)
                                && isAtMost(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP, LARGEST_FILE)));
    }

    private static boolean isAtMost(Snapshot snapshot, String total, long limit) {
        return Manifests.total(snapshot, total).orElse(Long.MAX_VALUE) <= limit;
    }
}
