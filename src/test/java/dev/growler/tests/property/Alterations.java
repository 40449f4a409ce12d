package dev.growler.tests.property;

import java.util.List;
import java.util.Optional;

/** Random changes to the columns and their nested fields. Each also updates what is known of the table. */
final class Alterations {
    private static final int MOST_FIELDS = 6;

    private final Dice dice;
    private final Table table;
    private final Layouts layouts;

    Alterations(Dice dice, Table table, Layouts layouts) {
        this.dice = dice;
        this.table = table;
        this.layouts = layouts;
    }

    Step next() {
        Optional<Step> step = Optional.empty();
        while (step.isEmpty()) {
            FieldPath path = dice.pick(table.paths());
            step = switch (dice.below(6)) {
                case 0 -> addBeside(path);
                case 1 -> drop(path);
                case 2 -> rename(path);
                case 3, 4 -> widen(path);
                default -> dice.oneIn(2) ? move(path) : makeOptional(path);
            };
        }
        return step.get();
    }

    private Optional<Step> addBeside(FieldPath path) {
        return siblings(path).filter(fields -> fields.size() < MOST_FIELDS).map(fields -> {
            Field field = table.newField(fields, 1);
            fields.add(field);
            FieldPath added = new FieldPath(path.parents()).down(field);
            String fallback = table.version() == 3 && added.isLeaf() && dice.oneIn(2) ? defaultClause(field) : "";
            return Step.both("ALTER TABLE t ADD COLUMN %s %s%s"
                    .formatted(added.sql(), field.type().sql(), fallback));
        });
    }

    /** Iceberg has no default that is NaN or infinite. */
    private String defaultClause(Field field) {
        String value = field.type().present(dice);
        return value.matches("'(nan|-?inf)'.*") ? "" : " DEFAULT " + value;
    }

    /** Two columns and a leaf always stay, for the other generators to use. */
    private Optional<Step> drop(FieldPath path) {
        boolean leavesALeaf =
                table.leaves().stream().anyMatch(leaf -> !leaf.steps().contains(path.field()));
        return siblings(path)
                .filter(fields -> fields.size() > (path.parents().isEmpty() ? 2 : 1))
                .filter(fields -> leavesALeaf && !layouts.needs(path.field()))
                .map(fields -> {
                    fields.remove(path.field());
                    return Step.both("ALTER TABLE t DROP COLUMN " + path.sql());
                });
    }

    private Optional<Step> rename(FieldPath path) {
        return siblings(path).map(fields -> {
            String before = path.sql();
            path.field().setName(table.freeName(fields));
            return Step.both("ALTER TABLE t RENAME COLUMN %s TO %s"
                    .formatted(before, path.field().sql()));
        });
    }

    /** DuckDB changes the type of whole columns only. */
    private Optional<Step> widen(FieldPath path) {
        Optional<Scalar> wider = path.field().type() instanceof Scalar scalar ? scalar.wider() : Optional.empty();
        return wider.map(type -> {
            path.field().setType(type);
            return new Step(
                    "ALTER TABLE t ALTER COLUMN %s TYPE %s".formatted(path.sql(), type.sql()),
                    "ALTER TABLE t ALTER COLUMN %s TYPE %s"
                            .formatted(path.column().sql(), path.column().type().sql()));
        });
    }

    /** DuckDB's columns stay where they are: every statement goes by their names. */
    private static Optional<Step> move(FieldPath path) {
        return Optional.of(Step.oursAlone(
                "ALTER TABLE t ALTER COLUMN %s FIRST".formatted(path.column().sql())));
    }

    private static Optional<Step> makeOptional(FieldPath path) {
        return Optional.of(path.column()).filter(Field::required).map(column -> {
            column.setRequired(false);
            return Step.both("ALTER TABLE t ALTER COLUMN %s DROP NOT NULL".formatted(column.sql()));
        });
    }

    /** The list that holds the field, unless it is a fixed part of a list or a map. */
    private Optional<List<Field>> siblings(FieldPath path) {
        if (path.parents().isEmpty()) {
            return Optional.of(table.columns());
        }
        return Optional.of(new FieldPath(path.parents()).field().type())
                .filter(Type.Struct.class::isInstance)
                .map(Type::fields);
    }
}
