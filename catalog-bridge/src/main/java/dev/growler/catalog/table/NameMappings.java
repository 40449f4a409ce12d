package dev.growler.catalog.table;

import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * Keeps each name of a table's name mapping with the field that it has stood for. When a column takes a name that another
 * had, Iceberg maps the name anew, and files without field ids would then show the old column's values in the new one.
 */
public final class NameMappings {
    private NameMappings() {}

    /** The table after a change, with the names that a change of its columns has moved put back. */
    public static TableMetadata keptStable(TableMetadata before, TableMetadata after) {
        String old = before.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        String changed = after.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (old == null
                || changed == null
                || old.equals(changed)
                || before.currentSchemaId() == after.currentSchemaId()
                || before.snapshots().isEmpty()) {
            return after;
        }
        MappedFields kept = merge(
                NameMappingParser.fromJson(old).asMappedFields(),
                NameMappingParser.fromJson(changed).asMappedFields());
        return TableMetadata.buildFrom(after)
                .setProperties(
                        Map.of(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(NameMapping.of(kept))))
                .build();
    }

    private static MappedFields merge(MappedFields old, MappedFields changed) {
        return MappedFields.of(
                changed.fields().stream().map(field -> merge(old, field)).toList());
    }

    private static MappedField merge(MappedFields old, MappedField field) {
        var names = new TreeSet<>(field.names());
        MappedFields nested = field.nestedMapping();
        for (MappedField earlier : old.fields()) {
            if (!Objects.equals(earlier.id(), field.id())) {
                names.removeAll(earlier.names());
            } else {
                names.addAll(earlier.names());
                if (nested != null && earlier.nestedMapping() != null) {
                    nested = merge(earlier.nestedMapping(), nested);
                }
            }
        }
        return MappedField.of(field.id(), names, nested);
    }
}
