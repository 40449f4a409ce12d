package dev.growler.common;

import java.util.List;
import java.util.Optional;

/** What the catalogs hold, in plain words, for JDBC's metadata and {@code information_schema} alike. */
public interface Directory {
    /** The name of a nested schema has dots between its levels. */
    record Schema(String catalog, String name) {}

    enum Kind {
        TABLE,
        VIEW,
        MATERIALIZED_VIEW
    }

    record Table(Schema schema, String name, Kind kind) {
        /** TABLE, VIEW or MATERIALIZED VIEW. */
        public String type() {
            return kind.name().replace('_', ' ');
        }
    }

    /**
     * A column of a table or a view.
     *
     * @param type as DuckDB spells it
     * @param initial its default, as SQL
     * @param generation the expression of a generated column
     * @param identity ALWAYS or BY DEFAULT, for an identity column
     */
    record Column(
            String name,
            String type,
            boolean nullable,
            Optional<String> initial,
            Optional<String> generation,
            Optional<String> identity,
            Optional<String> comment) {}

    /**
     * A constraint of a table.
     *
     * @param type PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY
     */
    record Rule(
            String name,
            String type,
            List<String> columns,
            Optional<String> condition,
            Optional<Parent> parent,
            boolean enforced) {
        public boolean isPrimaryKey() {
            return type.equals("PRIMARY KEY");
        }

        public boolean isKey() {
            return isPrimaryKey() || type.equals("UNIQUE");
        }
    }

    /** What a foreign key refers to, with the name of the key that has these columns, if one does. */
    record Parent(Table table, List<String> columns, Optional<String> key) {}

    /** What only loading it tells. The query is a view's SQL. */
    record Details(List<Column> columns, List<Rule> constraints, Optional<String> comment, Optional<String> query) {
        public static final Details NONE = new Details(List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    /** In order. */
    List<Schema> schemas();

    /** In order, with the views. None of them is loaded. */
    List<Table> tablesIn(Schema schema);

    /** A table that cannot be read has none, so that it does not break a listing. */
    Details details(Table table);

    /** The places that the catalogs keep for themselves. */
    WarehouseFiles files();
}
