package dev.growler.cluster.aggregate;

import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.QueryNode.Cte;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A SELECT within a query's tree.
 *
 * @param withs the WITH clauses around it, as far as it can see them, the innermost first
 */
record ScopedSelect(QueryNode node, List<List<Cte>> withs) {
    /** Each comes after those that it contains. */
    static List<ScopedSelect> allIn(QueryNode query) {
        var found = new ArrayList<ScopedSelect>();
        collect(query, List.of(), found);
        return found;
    }

    /** Those that its subqueries see. */
    List<List<Cte>> innerWiths() {
        return within(node.ctes(), withs);
    }

    private static void collect(TreeNode node, List<List<Cte>> withs, List<ScopedSelect> found) {
        if (!(node instanceof QueryNode query)) {
            node.members().forEach(member -> collect(member, withs, found));
        } else if (!query.isRecursive()) {
            List<Cte> ctes = query.ctes();
            for (int i = 0; i < ctes.size(); i++) {
                collect(ctes.get(i), within(ctes.subList(0, i), withs), found);
            }
            query.clauses().forEach(clause -> collect(clause, within(ctes, withs), found));
            if (query.isSelect()) {
                found.add(new ScopedSelect(query, withs));
            }
        }
    }

    private static List<List<Cte>> within(List<Cte> with, List<List<Cte>> outer) {
        return with.isEmpty()
                ? outer
                : Stream.concat(Stream.of(with), outer.stream()).toList();
    }
}
