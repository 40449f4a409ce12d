package dev.growler.planner.adopt;

import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The names under which adopted files hold each field: those of the table's name mapping, and any new spellings. */
final class FieldNames {
    private final TableVersion table;
    private final Schema schema;
    private final NameMapping known;
    private final Map<Integer, Set<String>> spellings = new HashMap<>();

    private @Nullable Boolean inUse;

    FieldNames(TableVersion table) {
        String mapping = table.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        this.table = table;
        this.schema = table.metadata().schema();
        this.known = mapping == null ? MappingUtil.create(schema) : NameMappingParser.fromJson(mapping);
    }

    /** Readers go by the mapping, so it comes first; a renamed column keeps its old name there until another takes it. */
    Optional<Types.NestedField> find(String name, Types.StructType parent) {
        Optional<Types.NestedField> named = Names.find(name, parent.fields(), Types.NestedField::name);
        return named.filter(field -> meansEarlierField(name, field))
                .or(() -> parent.fields().stream()
                        .filter(field -> knownNames(field).contains(name))
                        .findFirst())
                .or(() -> named);
    }

    /** Whether the name cannot be mapped to the field, as files of some snapshot hold another field under it. */
    boolean isTaken(String name, Types.NestedField field) {
        if (!meansEarlierField(name, field)) {
            return false;
        }
        if (inUse == null) {
            inUse = hasMappedFiles();
        }
        return inUse;
    }

    /** Whether the mapping has the name for another field, which was once called so. */
    private boolean meansEarlierField(String name, Types.NestedField field) {
        Integer parentId = TypeUtil.indexParents(schema.asStruct()).get(field.fieldId());
        MappedFields siblings = parentId == null
                ? known.asMappedFields()
                : Optional.ofNullable(known.find(parentId))
                        .map(MappedField::nestedMapping)
                        .orElse(null);
        Integer mapped = siblings == null ? null : siblings.id(name);
        return mapped != null
                && mapped != field.fieldId()
                && (schema.findField(mapped) == null
                        || table.metadata().schemas().stream()
                                .flatMap(earlier -> Stream.ofNullable(earlier.findField(mapped)))
                                .anyMatch(earlier -> Names.match(earlier.name(), name)));
    }

    /** Without a record of adopted files, the mapping is another engine's, and any file may need it. */
    private boolean hasMappedFiles() {
        if (!AdoptedFiles.exist(table.metadata())) {
            return !table.metadata().snapshots().isEmpty();
        }
        var held = new HashSet<String>();
        new TableFiles(table.metadata(), table.io()).visitAll((file, kind) -> held.add(file));
        return AdoptedFiles.read(table.metadata(), table.io()).stream().anyMatch(held::contains);
    }

    void add(Types.NestedField field, String name) {
        spellings.computeIfAbsent(field.fieldId(), id -> new TreeSet<>()).add(name);
    }

    NameMapping mapping() {
        return NameMapping.of(merge(schema.asStruct(), known.asMappedFields()));
    }

    /** Dropped fields stay, as older snapshots have them, but give up any name that a present field has. */
    private MappedFields merge(Type.NestedType type, @Nullable MappedFields before) {
        var fields = new ArrayList<MappedField>();
        var taken = new HashSet<String>();
        var spelt = new HashSet<String>();
        type.fields().forEach(field -> spelt.addAll(spellings.getOrDefault(field.fieldId(), Set.of())));
        for (Types.NestedField field : type.fields()) {
            MappedField old = known.find(field.fieldId());
            var names = new TreeSet<>(knownNames(field));
            names.removeAll(spelt);
            names.addAll(spellings.getOrDefault(field.fieldId(), Set.of()));
            taken.addAll(names);
            fields.add(MappedField.of(
                    field.fieldId(),
                    names,
                    field.type().isNestedType()
                            ? merge(field.type().asNestedType(), old == null ? null : old.nestedMapping())
                            : null));
        }
        for (MappedField old : before == null ? List.<MappedField>of() : before.fields()) {
            if (old.id() != null && type.field(old.id()) == null) {
                List<String> names = old.names().stream()
                        .filter(name -> !taken.contains(name))
                        .toList();
                fields.add(MappedField.of(old.id(), names, old.nestedMapping()));
            }
        }
        return MappedFields.of(fields);
    }

    private Set<String> knownNames(Types.NestedField field) {
        MappedField mapped = known.find(field.fieldId());
        return mapped == null ? Set.of() : mapped.names();
    }
}
