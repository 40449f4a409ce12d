package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.growler.common.Names;
import dev.growler.parser.QueryForms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What DuckDB said when asked for a statement's parse tree: the tree, or an error. */
public final class ParseTree extends TreeNode {
    ParseTree(JsonNode json) {
        super(json);
    }

    /** DuckDB's reason for giving no tree. */
    public Optional<String> error() {
        return flag("error") ? Optional.of(text("error_message")) : Optional.empty();
    }

    public QueryNode query() {
        return new QueryNode(json.path("statements").path(0).path("node"));
    }

    /** The first item in the query's select list. */
    public ParsedExpression firstItem() {
        return new ParsedExpression(query().json.path("select_list").path(0));
    }

    /** The tables that the query names and does not define in a WITH clause of its own. */
    public List<TableRef> tables() {
        var tables = new ArrayList<TableRef>();
        collectTables(this, Set.of(), tables);
        return tables;
    }

    /** Whether it is a COPY from a file into a table. DuckDB gives no tree for that, but says so. */
    public boolean isImport() {
        return error().equals(Optional.of("COPY FROM cannot be used as a CTE body"));
    }

    /** Whether an {@linkplain DuckParser#outline outline} restates a COPY to a file, and has no other COPY within. */
    public boolean isLoneExport() {
        return export().isPresent() && Collections.frequency(json.findValuesAsText("info_type"), "COPY_INFO") == 1;
    }

    TreeNode export() {
        JsonNode cte = query().json.at("/cte_map/map/0");
        return new TreeNode(
                cte.path("key").asText().equals(QueryForms.CTE)
                        ? cte.at("/value/query_node/info")
                        : MissingNode.getInstance());
    }

    boolean isSyntaxError() {
        return text("error_type").equals("parser");
    }

    private static void collectTables(TreeNode node, Set<String> outerCtes, List<TableRef> tables) {
        if (node instanceof QueryNode query) {
            var ctes = new HashSet<>(outerCtes);
            for (QueryNode.Cte cte : query.ctes()) {
                collectTables(cte, ctes, tables);
                ctes.add(Names.fold(cte.label()));
            }
            // A recursive query reads itself by this name.
            ctes.add(Names.fold(query.text("cte_name")));
            query.clauses().forEach(clause -> collectTables(clause, ctes, tables));
            return;
        }
        if (node instanceof TableRef table
                && table.is(TableRef.Kind.BASE_TABLE)
                && (table.name().size() > 1
                        || !outerCtes.contains(Names.fold(table.name().get(0))))) {
            tables.add(table);
        }
        node.members().forEach(member -> collectTables(member, outerCtes, tables));
    }
}
