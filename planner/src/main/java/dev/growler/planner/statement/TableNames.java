package dev.growler.planner.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Spells out every table's name in a query, as found by DuckDB's parser. */
final class TableNames {
    private final Sql query;
    private final byte[] bytes;
    private final Scope scope;
    private final @Nullable String catalogName;
    private final NavigableMap<Integer, List<String>> found = new TreeMap<>();

    private TableNames(Sql query, Scope scope, @Nullable String catalogName) {
        this.query = query;
        this.bytes = query.text().getBytes(UTF_8);
        this.scope = scope;
        this.catalogName = catalogName;
    }

    /** The catalog's name is what the query's author called this catalog, if that was not our name for it. */
    static Sql qualify(Sql query, Scope scope, @Nullable String catalogName, Analyzer analyzer) {
        ParseTree tree = analyzer.parser().parse(query.text());
        if (tree.error().isPresent()) {
            analyzer.check(Sql.of("CREATE TEMP VIEW ? AS ?", Sql.name(RowAddress.HIDDEN + "_view"), query));
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "This query cannot be a view: " + tree.error().get());
        }
        var names = new TableNames(query, scope, catalogName);
        tree.tables().forEach(names::add);
        return names.rewritten();
    }

    private void add(TableRef table) {
        found.put(new String(bytes, 0, (int) table.byteOffset(), UTF_8).length(), table.name());
    }

    private Sql rewritten() {
        List<Token> tokens = Lexer.tokens(new Span(query.text(), 0));
        var parts = new ArrayList<Sql>();
        int at = 0;
        for (int i = 0; i < tokens.size(); i++) {
            List<String> name = found.get(tokens.get(i).offset());
            // With a prefix alias, the reference starts there.
            int first =
                    name != null && i + 2 < tokens.size() && tokens.get(i + 1).is(":") ? i + 2 : i;
            if (name != null && tokens.get(first).isName() && !isDuckDbs(name)) {
                parts.add(query.slice(at, tokens.get(first).offset()));
                parts.add(Sql.of(" ? ", Sql.name(resolve(name, tokens.get(first).offset()))));
                at = tokens.get(first + 2 * (name.size() - 1)).end();
            }
        }
        parts.add(query.slice(at, query.text().length()));
        return Sql.join("", parts);
    }

    private List<String> resolve(List<String> name, int offset) {
        boolean inCatalog = name.size() > 1 && catalogName != null && Names.match(name.get(0), catalogName);
        return scope.find(inCatalog && name.size() > 2 ? name.subList(1, name.size()) : name)
                .map(Named::path)
                .orElseThrow(() -> {
                    GrowlerException unknown = scope.unknownTable(name);
                    return query.culprit(offset)
                            .map(culprit -> unknown.at(culprit.offset()))
                            .orElse(unknown);
                });
    }

    private static boolean isDuckDbs(List<String> name) {
        return name.stream().anyMatch(part -> part.startsWith(RowAddress.HIDDEN))
                || (name.size() > 1
                        && Set.of("information_schema", "pg_catalog").contains(Names.fold(name.get(name.size() - 2))));
    }
}
