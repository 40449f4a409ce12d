package dev.growler.cluster.task;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import java.util.List;
import java.util.Optional;

/**
 * What a query needs of its connection, apart from rows.
 *
 * @param settings statements that come before all else
 * @param schema the one that is searched
 * @param definitions of views, macros, types and variables, in an order in which they can be made
 */
public record ConnectionState(List<Sql> settings, List<String> schema, List<Definition> definitions) {
    /** A statement or, if it has a name, a view's query. */
    public record Definition(Optional<List<String>> view, Sql sql) {
        public void make(Workspace workspace) {
            view.ifPresentOrElse(
                    name -> workspace.defineView(name, sql),
                    () -> workspace.duck().run(sql));
        }
    }

    public void enter(Workspace workspace) {
        settings.forEach(workspace.duck()::run);
        workspace.defineSchema(schema);
        workspace.duck().run(Sql.of("USE ?", Sql.name(schema)));
        workspace.requireHashFunctions();
    }
}
