package dev.growler.catalog.table;

import dev.growler.common.Names;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;

/** The table properties that hold a table's constraints, and the rules for its columns' values. */
public final class RuleProperties {
    /** With the value false, neither the primary key nor a UNIQUE constraint is checked. Users set this one themselves. */
    public static final String ENFORCE_KEYS = "growler.enforce-keys";

    /** A constraint's name follows. */
    public static final String CONSTRAINT = "growler.constraint.";

    private static final String COLUMN = "growler.column.";

    /** What a property says of one column or nested field. */
    public enum Aspect {
        DEFAULT,
        GENERATED,
        IDENTITY,
        TYPE,
        /** The furthest value that an identity column has had. */
        LAST_VALUE;

        private final String suffix = "." + Names.fold(name()).replace('_', '-');

        public String key(int fieldId) {
            return COLUMN + fieldId + suffix;
        }
    }

    private RuleProperties() {}

    /** Whether only a statement's clauses may set the property. */
    public static boolean isRule(String key) {
        return key.startsWith(CONSTRAINT) || key.startsWith(COLUMN);
    }

    /** Whether the property holds a part of a column's definition. */
    public static boolean isColumnRule(String key) {
        return key.startsWith(COLUMN) && !key.endsWith(Aspect.LAST_VALUE.suffix);
    }

    /** Whether rows that were checked against one version of a table need no other check for the second. */
    public static boolean areSame(TableMetadata one, TableMetadata other) {
        return one.schema().identifierFieldIds().equals(other.schema().identifierFieldIds())
                && rules(one).equals(rules(other));
    }

    private static Map<String, String> rules(TableMetadata table) {
        return PropertyUtil.filterProperties(
                table.properties(), key -> key.equals(ENFORCE_KEYS) || key.startsWith(CONSTRAINT) || isColumnRule(key));
    }
}
