package dev.growler.tests.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Random INSERT, UPDATE, DELETE and MERGE statements. */
final class Changes {
    /** More than two of DuckDB's smallest row groups. */
    private static final int BULK_ROWS = 4200;

    private final Dice dice;
    private final Table table;
    private final Filters filters;

    Changes(Dice dice, Table table, Filters filters) {
        this.dice = dice;
        this.table = table;
        this.filters = filters;
    }

    Step next() {
        return switch (dice.below(16)) {
            case 0, 1, 2, 3 -> insert();
            case 4 -> dice.oneIn(8) ? insertBulk() : insertOwnRows();
            case 5, 6 -> Step.both("UPDATE t SET %s WHERE %s".formatted(assignments("t"), filters.on("t")));
            case 7 -> updateField();
            case 8 -> updateFrom();
            case 9, 10 -> Step.both(dice.oneIn(20) ? "DELETE FROM t" : "DELETE FROM t WHERE " + filters.on("t"));
            case 11 -> deleteUsing();
            default -> merge();
        };
    }

    Step insert() {
        List<Field> columns = insertedColumns();
        return Step.both("INSERT INTO t (%s) VALUES %s".formatted(Table.each(columns, Field::sql), rows(columns)));
    }

    /** Each column runs through a few values, in stretches of a row or of a row group. */
    private Step insertBulk() {
        String values = Table.each(
                table.columns(),
                column -> "[%s][range // %s %% 3 + 1]"
                        .formatted(dice.list(3, 3, () -> column.value(dice)), dice.pick("1", "7", "2048", "2048")));
        return Step.both("INSERT INTO t (%s) SELECT %s FROM range(%d)".formatted(names(), values, BULK_ROWS));
    }

    private Step insertOwnRows() {
        return Step.both("INSERT INTO t BY NAME FROM t WHERE %s ORDER BY %s LIMIT 5"
                .formatted(filters.on("t"), table.rowText("t")));
    }

    /** DuckDB cannot assign to a field, so there the whole struct is built anew. */
    private Step updateField() {
        FieldPath leaf = dice.pick(table.leaves());
        String value = leaf.field().value(dice);
        String whole = value;
        for (int depth = leaf.parents().size(); depth > 0; depth--) {
            var parent = new FieldPath(leaf.steps().subList(0, depth));
            Field changed = leaf.steps().get(depth);
            String inner = whole;
            whole = parent.field().type().fields().stream()
                    .map(field -> field.sql() + ": "
                            + (field.equals(changed)
                                    ? inner
                                    : "t." + parent.down(field).sql()))
                    .collect(joining(", ", "{", "}"));
        }
        String filter = filters.on("t");
        return new Step(
                "UPDATE t SET %s = %s WHERE %s".formatted(leaf.sql(), value, filter),
                "UPDATE t SET %s = %s WHERE %s".formatted(leaf.column().sql(), whole, filter));
    }

    private Step updateFrom() {
        List<FieldPath> key = key();
        return Step.both("UPDATE t SET %s FROM %s WHERE %s".formatted(assignments("t", "s"), source(key), on(key)));
    }

    private Step deleteUsing() {
        List<FieldPath> key = key();
        return Step.both("DELETE FROM t USING %s WHERE %s".formatted(source(key), on(key)));
    }

    private Step merge() {
        List<FieldPath> key = key();
        var clauses = new ArrayList<String>();
        for (String kind : dice.some(dice.between(1, 3), List.of("MATCHED", "NOT MATCHED", "NOT MATCHED BY SOURCE"))) {
            for (int left = dice.oneIn(2) ? 1 : dice.between(2, 3); left > 0; left--) {
                clauses.add(clause(kind, left > 1 || dice.oneIn(2)));
            }
        }
        return Step.both("MERGE INTO t USING %s ON %s\n%s".formatted(source(key), on(key), String.join("\n", clauses)));
    }

    private String clause(String kind, boolean conditional) {
        String[] rows = switch (kind) {
            case "MATCHED" -> new String[] {"t", "s"};
            case "NOT MATCHED" -> new String[] {"s"};
            default -> new String[] {"t"};
        };
        String action;
        if (dice.oneIn(10)) {
            action = "DO NOTHING";
        } else if (kind.equals("NOT MATCHED")) {
            List<Field> columns = insertedColumns();
            action = dice.oneIn(2)
                    ? "INSERT *"
                    : "INSERT (%s) VALUES (%s)"
                            .formatted(
                                    Table.each(columns, Field::sql),
                                    Table.each(columns, column -> value(column, rows)));
        } else if (dice.oneIn(3)) {
            action = "DELETE";
        } else {
            action = "UPDATE SET " + (kind.equals("MATCHED") && dice.oneIn(3) ? "*" : assignments(rows));
        }
        return "  WHEN %s%s THEN %s".formatted(kind, conditional ? " AND " + filters.on(dice.pick(rows)) : "", action);
    }

    private List<FieldPath> key() {
        return dice.some(dice.oneIn(4) ? 2 : 1, table.leaves());
    }

    /** Rows like the table's. No two have the same key, as changing a row twice is an error here but not in DuckDB. */
    private String source(List<FieldPath> key) {
        String rows = dice.oneIn(4)
                ? "(SELECT %s FROM t WHERE %s) v".formatted(names(), filters.on("t"))
                : "(VALUES %s) v(%s)".formatted(rows(table.columns()), names());
        return "(FROM %s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) = 1) s"
                .formatted(
                        rows, key.stream().map(part -> "v." + part.sql()).collect(joining(", ")), table.rowText("v"));
    }

    private String on(List<FieldPath> key) {
        String equal = dice.oneIn(6) ? " IS NOT DISTINCT FROM " : " = ";
        return key.stream()
                        .map(part -> "t." + part.sql() + equal + "s." + part.sql())
                        .collect(joining(" AND "))
                + (dice.oneIn(4) ? " AND " + filters.on(dice.pick("t", "s")) : "");
    }

    private String assignments(String... rows) {
        return Table.each(
                dice.some(dice.between(1, 2), table.columns()), column -> column.sql() + " = " + value(column, rows));
    }

    /** A constant, or a column of the same type from one of the rows. */
    private String value(Field column, String... rows) {
        List<Field> alike = table.columns().stream()
                .filter(other -> other.type().equals(column.type()))
                .toList();
        return dice.oneIn(2)
                ? column.value(dice)
                : dice.pick(rows) + "." + dice.pick(alike).sql();
    }

    private List<Field> insertedColumns() {
        return dice.some(table.columns().size() - (dice.oneIn(4) ? 1 : 0), table.columns());
    }

    private String rows(List<Field> columns) {
        return dice.list(1, 6, () -> "(" + Table.each(columns, column -> column.value(dice)) + ")");
    }

    private String names() {
        return Table.each(table.columns(), Field::sql);
    }
}
