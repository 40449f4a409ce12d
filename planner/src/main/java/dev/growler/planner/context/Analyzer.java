package dev.growler.planner.context;

import dev.growler.common.Sql;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.planner.plan.Read;
import dev.growler.planner.tree.DuckParser;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has DuckDB parse, bind and plan queries for the planner. It reads no row of the user's. Whatever it is told to define lasts until the statement ends. */
public interface Analyzer {
    /** A result column; the type is as DuckDB prints it. */
    record Column(String name, String type) {}

    /** Defines or replaces a view, and the schemas that it lies in. */
    void defineView(List<String> name, Sql query);

    /** Defines an empty table, so that DuckDB's own catalog views list it. */
    void defineOutline(List<String> name, Sql columns);

    void defineSchema(List<String> name);

    /** Makes the functions known that the bucket transform calls. */
    void defineHashFunctions();

    /** Keeps in a temporary table rows that come of DuckDB's own catalog, or of rows that the statement has staged. */
    void defineTable(String name, Read rows);

    /** Defines a stored macro or type under its path. The definition is all that follows the name in its CREATE. */
    void defineRoutine(RoutineKind kind, List<String> path, Sql definition);

    boolean hasCluster();

    /** Whether a staged table's rows are on the cluster, from where any question about them would fetch them. */
    boolean isAway(String table);

    /** DuckDB's logical plan with its filters pushed down, or its reason for having none, as JSON. */
    String logicalPlan(Sql statement);

    /** Whether such a plan has shown a text that becomes a time. The queries of the running statement then get a cast there. */
    boolean hasAddedCasts();

    /**
     * What follows from a statement's logical plan. It is found again only if the statement, a view or a setting is another.
     *
     * @param question whatever else the answer, which must be immutable, depends on
     */
    <T> Optional<T> recall(Sql statement, List<?> question, Supplier<Optional<T>> planning);

    /** The same before any optimiser, so that it has every cast and constant that the binder made. */
    String boundPlan(Sql statement);

    /** Binds the statement without running it, and fails if it is wrong. */
    void check(Sql statement);

    /** A query's columns can depend on its rows, as those of a PIVOT do. */
    List<Column> describe(Read read);

    /** The rows of a query that reads no table, as text. */
    List<List<@Nullable String>> evaluate(Sql query);

    DuckParser parser();

    /** The statement in the form that is safe for DuckDB to run. It is refused if it has none. */
    Sql admit(Sql statement);

    /** Whether the connection has a macro, a type or a temporary view of this name. */
    boolean isDefined(String name);

    /** The names of the user's temporary tables and views. */
    List<String> temporaryTables();

    /** Whether the connection may have macros or temporary views, through which any statement can read a table. */
    boolean hasDefinitions();
}
