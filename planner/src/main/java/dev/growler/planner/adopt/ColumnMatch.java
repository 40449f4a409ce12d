package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.FileField;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Holds the columns of files with one schema against the table's, and tells how to read each simple field. */
final class ColumnMatch {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
    private static final Set<String> SMALL_INTEGERS = Set.of("TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT");

    /** A condition on rows that no row may meet. */
    record Violation(Sql condition, String reason) {}

    private final OfferedFile sample;
    private final FileField stored;
    private final Schema schema;
    private final FieldNames names;
    private final Map<Integer, Sql> values = new LinkedHashMap<>();
    private final Set<Integer> present = new HashSet<>();
    private final List<Violation> violations = new ArrayList<>();

    ColumnMatch(OfferedFile sample, FileField stored, Schema schema, FieldNames names) {
        this.sample = sample;
        this.stored = stored;
        this.schema = schema;
        this.names = names;
        matchFields(stored, schema.asStruct(), column -> alias(stored.children().indexOf(column)), Rows.TOP);
    }

    /** Names for the files' columns, whose own may hide DuckDB's {@code file_index}. */
    List<Sql> aliases() {
        return IntStream.range(0, stored.children().size())
                .mapToObj(ColumnMatch::alias)
                .toList();
    }

    /** The simple fields outside lists and maps that the files hold, by id. */
    Map<Integer, Sql> values() {
        return values;
    }

    boolean holds(Types.NestedField field) {
        return present.contains(field.fieldId());
    }

    List<Violation> violations() {
        return violations;
    }

    /**
     * Where a field's values lie.
     *
     * @param any turns a condition on one value into a condition on the row
     */
    private record Rows(int listDepth, UnaryOperator<Sql> any) {
        static final Rows TOP = new Rows(0, UnaryOperator.identity());

        Rows inStruct(Sql struct) {
            return new Rows(listDepth, condition -> any.apply(Sql.of("(? IS NOT NULL AND ?)", struct, condition)));
        }

        Sql item() {
            return Sql.name("item" + listDepth);
        }

        Rows inList(Sql list) {
            return new Rows(
                    listDepth + 1,
                    condition -> any.apply(Sql.of("len(list_filter(?, lambda ?: ?)) > 0", list, item(), condition)));
        }
    }

    private void matchFields(FileField parent, Types.StructType type, Function<FileField, Sql> valueOf, Rows rows) {
        for (FileField child : parent.children()) {
            Types.NestedField field = names.find(child.name(), type)
                    .orElseThrow(() -> sample.refusal(
                            "the table has no column %s. ALTER TABLE ... ADD COLUMN adds it".formatted(child.name())));
            if (holds(field)) {
                throw sample.refusal("it has the column " + name(field) + " twice");
            }
            if (!stored.hasIds()) {
                if (names.isTaken(child.name(), field)) {
                    throw sample.refusal(
                            "in files that the table adopted before, the name %s means an earlier column. Copy its rows with INSERT instead"
                                    .formatted(child.name()));
                }
                names.add(field, child.name());
            }
            match(child, field, valueOf.apply(child), rows);
        }
        for (Types.NestedField field : type.fields()) {
            boolean inFolder = parent.equals(stored) && sample.hasFolder(field.name());
            if (!holds(field) && !inFolder && field.isRequired() && field.initialDefault() == null) {
                throw sample.refusal("it lacks the column " + name(field) + ", which is NOT NULL");
            }
        }
    }

    private void match(FileField file, Types.NestedField field, Sql value, Rows rows) {
        present.add(field.fieldId());
        if (stored.hasIds() && !Objects.equals(file.id(), field.fieldId())) {
            throw sample.refusal(
                    "its column %s has the field id %s, and the table's has %d. Copy its rows with INSERT instead"
                            .formatted(name(field), requireNonNullElse(file.id(), "of none"), field.fieldId()));
        }
        if (field.isRequired()) {
            violations.add(new Violation(
                    rows.any().apply(Sql.of("? IS NULL", value)),
                    "its column " + name(field) + " holds NULL, and is NOT NULL"));
        }
        Type type = field.type();
        if (!fits(file, type)) {
            throw sample.refusal("its column %s has the type %s, and the table's has %s"
                    .formatted(name(field), file.type(), DuckTypes.of(type)));
        } else if (type.isStructType()) {
            matchFields(
                    file,
                    type.asStructType(),
                    child -> Sql.of("struct_extract(?, ?)", value, Sql.string(child.name())),
                    rows.inStruct(value));
        } else if (type.isListType()) {
            match(file.children().get(0), type.asListType().fields().get(0), rows.item(), rows.inList(value));
        } else if (type.isMapType()) {
            List<Types.NestedField> entry = type.asMapType().fields();
            match(file.children().get(0), entry.get(0), rows.item(), rows.inList(Sql.of("map_keys(?)", value)));
            match(file.children().get(1), entry.get(1), rows.item(), rows.inList(Sql.of("map_values(?)", value)));
        } else if (rows.listDepth() == 0) {
            addValue(field, value);
        }
    }

    private void addValue(Types.NestedField field, Sql value) {
        Type type = field.type();
        boolean isTimestamp = type.typeId() == Type.TypeID.TIMESTAMP || type.typeId() == Type.TypeID.TIMESTAMP_NANO;
        if (isTimestamp || type.typeId() == Type.TypeID.DATE) {
            violations.add(new Violation(Sql.of("isinf(?)", value), "its column " + name(field) + " holds infinity"));
        }
        // A cast would move a timestamp by the connection's time zone.
        values.put(
                field.fieldId(),
                isTimestamp
                        ? DuckValues.timestamp(type, DuckValues.internal(type, value))
                        : DuckTypes.cast(value, type));
    }

    /** Only the widenings that every engine applies. Spark stores instants as INT96, which DuckDB takes for local times. */
    private static boolean fits(FileField file, Type type) {
        String stored = file.type();
        if (stored.equals(DuckTypes.of(type).text()) && type.isPrimitiveType()) {
            return type.typeId() != Type.TypeID.FIXED && type.typeId() != Type.TypeID.UNKNOWN;
        }
        Matcher decimal = DECIMAL.matcher(stored);
        return switch (type.typeId()) {
            case STRUCT -> stored.startsWith("STRUCT(") && stored.endsWith(")");
            case LIST -> stored.endsWith("[]") && file.children().size() == 1;
            case MAP ->
                stored.startsWith("MAP(")
                        && stored.endsWith(")")
                        && file.children().size() == 2;
            case INTEGER, LONG -> SMALL_INTEGERS.contains(stored);
            case DOUBLE -> stored.equals("FLOAT");
            case TIMESTAMP -> stored.equals("TIMESTAMP");
            case DECIMAL ->
                decimal.matches()
                        && TypeUtil.isPromotionAllowed(
                                Types.DecimalType.of(
                                        Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))),
                                type.asPrimitiveType());
            default -> false;
        };
    }

    private String name(Types.NestedField field) {
        return schema.findColumnName(field.fieldId());
    }

    private static Sql alias(int column) {
        return Sql.name("stored" + column);
    }
}
