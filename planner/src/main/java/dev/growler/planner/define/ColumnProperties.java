package dev.growler.planner.define;

import dev.growler.catalog.table.PropertyRules;
import dev.growler.planner.layout.TableEditor;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/** Keeps the properties that name a column in step with its renaming or dropping. Iceberg does so for only some. */
final class ColumnProperties {
    private ColumnProperties() {}

    static void follow(TableEditor editor) {
        Schema before = editor.base().metadata().schema();
        Schema after = editor.metadata().schema();
        if (before.sameSchema(after)) {
            return;
        }
        Function<String, Optional<String>> newName = name -> name.isEmpty() || before.findField(name) == null
                ? Optional.of(name)
                : Optional.ofNullable(
                        after.findColumnName(before.findField(name).fieldId()));
        Map<String, String> old = editor.metadata().properties();
        var next = new HashMap<String, String>();
        old.forEach((key, value) -> {
            Optional<String> column = PropertyRules.column(key);
            if (column.isPresent()) {
                String prefix = key.substring(0, key.length() - column.get().length());
                newName.apply(column.get()).ifPresent(name -> next.put(prefix + name, value));
            } else if (key.equals(TableProperties.ORC_BLOOM_FILTER_COLUMNS)) {
                next.put(
                        key,
                        Stream.of(value.split(",", -1))
                                .flatMap(name -> newName.apply(name.strip()).stream())
                                .collect(Collectors.joining(",")));
            } else {
                next.put(key, value);
            }
        });
        if (!next.equals(old)) {
            editor.edit(table -> table.removeProperties(old.keySet().stream()
                            .filter(key -> !next.containsKey(key))
                            .collect(Collectors.toSet()))
                    .setProperties(next));
        }
    }
}
