package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A source's rows on their way to a table.
 *
 * @param query gives the columns by their names, and the hidden ones of an {@link Input}
 * @param readsTables whether the query has SQL of the user's in it
 * @param provisional as for an {@link Input}
 */
record SourceRows(Sql query, List<Column> columns, MissingFields gaps, boolean readsTables, boolean provisional) {
    /** How a column stands to a table that lacks it. */
    enum Role {
        DATA,
        /** It steers the load. A table that is created or merged into gets it, and any other does without. */
        CONTROL,
        /** A folder's name gives it. As with {@link #CONTROL}, only a table that is created or merged into gains it. */
        FOLDER,
        /** No table is given it. */
        PASSING,
        /** It belongs to the envelope: expressions see it, but it is not stored even if the table has such a column. */
        OUTSIDE
    }

    /** @param origin its path in the source; empty if it is computed */
    record Column(String name, TypeName type, Role role, List<String> origin) {
        static Column of(Analyzer.Column described) {
            return new Column(
                    described.name(),
                    StatementParser.parseType(described.type()),
                    Role.DATA,
                    List.of(described.name()));
        }

        Column named(String other) {
            return new Column(other, type, role, origin);
        }

        Column computed() {
            return new Column(name, type, role, List.of());
        }

        Sql sql() {
            return Sql.name(name);
        }

        Column as(Role other) {
            return new Column(name, type, other, origin);
        }
    }

    static SourceRows of(Input input, boolean readsTables) {
        return new SourceRows(
                input.query(),
                input.columns().stream().map(Column::of).toList(),
                input.gaps(),
                readsTables,
                input.provisional());
    }

    /** The rows of a query of our own. */
    static SourceRows of(Sql query, LoadContext context) {
        return of(
                new Input(
                        Input.ofQuery(query, false),
                        context.analyzer().describe(Read.of(query)),
                        MissingFields.NONE,
                        false,
                        List.of()),
                false);
    }

    Optional<Column> find(String name) {
        return Names.find(name, columns, Column::name);
    }

    Column column(Identifier name) {
        return find(name.text())
                .orElseThrow(() -> new GrowlerException(
                                SqlState.UNKNOWN_COLUMN,
                                "The source has no column " + name.text()
                                        + Names.suggestion(
                                                name.text(),
                                                columns.stream()
                                                        .map(Column::name)
                                                        .toList()))
                        .at(name.offset()));
    }

    /** A column that is part of the row itself. */
    Column stored(Identifier name) {
        return with(
                        query,
                        columns.stream()
                                .filter(column -> column.role() != Role.OUTSIDE)
                                .toList())
                .column(name);
    }

    SourceRows with(Sql otherQuery, List<Column> otherColumns) {
        return new SourceRows(otherQuery, otherColumns, gaps, readsTables, provisional);
    }

    SourceRows where(Sql condition) {
        return with(Sql.of("FROM (?) WHERE ?", query, condition), columns);
    }

    SourceRows withUserSql() {
        return new SourceRows(query, columns, gaps, true, provisional);
    }

    /** Only a column of data or of a folder takes another role. */
    SourceRows withRole(Role role, Predicate<Column> which) {
        return with(
                query,
                columns.stream()
                        .map(column ->
                                (column.role() == Role.DATA || column.role() == Role.FOLDER) && which.test(column)
                                        ? column.as(role)
                                        : column)
                        .toList());
    }

    /** Plans a query over these rows. Asking DuckDB what it reads would open every file once more. */
    Read plan(Sql over, LoadContext context) {
        return readsTables ? context.reads().plan(over) : Read.of(over);
    }

    /** The row as one value. */
    Sql struct() {
        return columns.isEmpty()
                ? Sql.NULL
                : Sql.of("struct_pack(?)", Sql.list(columns, column -> Sql.of("? := ?", column.sql(), column.sql())));
    }
}
