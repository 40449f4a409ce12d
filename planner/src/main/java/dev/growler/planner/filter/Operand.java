package dev.growler.planner.filter;

import dev.growler.common.Names;
import dev.growler.planner.tree.BoundType;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A column or field, perhaps under a function that keeps its order. */
record Operand(Schema schema, Types.NestedField field, Conversion conversion) {
    enum Conversion {
        NONE,
        /** To a type that holds each value exactly: a wider number, or a date to a timestamp. */
        WIDENED,
        /** A date or timestamp, read in the connection's time zone. */
        TO_INSTANT,
        /** An instant's local date, or its year. */
        TO_LOCAL_DATE,
        TO_LOCAL_YEAR
    }

    static Operand of(Schema schema, Types.NestedField field) {
        return new Operand(schema, field, Conversion.NONE);
    }

    Type type() {
        return field.type();
    }

    String name() {
        return schema.findColumnName(field.fieldId());
    }

    boolean isBare() {
        return conversion == Conversion.NONE;
    }

    boolean isTopLevel() {
        return schema.asStruct().field(field.fieldId()) != null;
    }

    Optional<Operand> child(String name) {
        return type().isStructType()
                ? Names.find(name, type().asStructType().fields(), Types.NestedField::name)
                        .map(child -> of(schema, child))
                : Optional.empty();
    }

    Optional<Operand> year() {
        return isBare() && isInstant() ? under(Conversion.TO_LOCAL_YEAR) : Optional.empty();
    }

    /** The operand cast to a type of DuckDB's plan. */
    Optional<Operand> cast(BoundType target) {
        if (!isBare()) {
            return Optional.empty();
        }
        String to = target.id();

        boolean isWhole = to.equals("BIGINT") || to.equals("HUGEINT");
        return switch (type().typeId()) {
            case INTEGER, LONG -> isWhole || to.equals("DECIMAL") ? under(Conversion.WIDENED) : Optional.empty();
            case DECIMAL ->
                to.equals("DECIMAL") && target.scale() >= ((Types.DecimalType) type()).scale()
                        ? under(Conversion.WIDENED)
                        : Optional.empty();
            case DATE -> to.equals("TIMESTAMP") ? under(Conversion.WIDENED) : toInstant(to);
            case TIMESTAMP ->
                !isInstant() ? toInstant(to) : to.equals("DATE") ? under(Conversion.TO_LOCAL_DATE) : Optional.empty();
            default -> Optional.empty();
        };
    }

    private Optional<Operand> toInstant(String target) {
        return target.equals(BoundType.INSTANT) ? under(Conversion.TO_INSTANT) : Optional.empty();
    }

    boolean isInstant() {
        return type().equals(Types.TimestampType.withZone());
    }

    private Optional<Operand> under(Conversion function) {
        return Optional.of(new Operand(schema, field, function));
    }
}
