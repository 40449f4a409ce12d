package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Names;
import dev.growler.formats.source.FileReader;
import dev.growler.planner.define.SourceNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/**
 * Names the JSON keys of a source for one table, so that no two of them share a column or a field. A key has its own name
 * unless another key has that column, in this load or from an earlier one. Then it gets a suffix, as in {@code E_2}.
 */
final class KeyNames {
    private static final Pattern SUFFIX = Pattern.compile("_\\d+$");

    /** A key, the pointer to it in its row, and the column that it was given. */
    private record Placed(String key, String pointer, String column) {}

    private final LoadOptions.Shaping shaping;
    private final Set<String> preferred;
    private final Optional<TableMetadata> table;
    private final boolean mayAdd;
    private final Optional<Schema> schema;
    private final SourceNames remembered;
    private final Optional<FlatNames> flat;
    /** The columns that are some key's from an earlier load. */
    private final Set<String> owned;
    /** The table's spelling of each of its columns and fields. */
    private final Map<String, String> spellings;

    // What the latest reading has been given.
    private final Map<List<String>, String> keysByPath = new HashMap<>();
    private final List<Placed> placed = new ArrayList<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<List<String>, String> pinned = new HashMap<>();

    /**
     * @param preferred the names that the statement's options spell out. Of two new keys, one of these keeps its name
     * @param table empty if the load defines it
     * @param mayAdd whether the load may add columns to the table
     */
    KeyNames(LoadOptions.Shaping shaping, Set<String> preferred, Optional<TableMetadata> table, boolean mayAdd) {
        this.shaping = shaping;
        this.preferred = preferred;
        this.table = table;
        this.mayAdd = mayAdd;
        this.schema = table.map(TableMetadata::schema);
        this.remembered = table.map(SourceNames::of).orElse(SourceNames.NONE);
        this.flat = shaping.flatten().map(separator -> new FlatNames(separator, columns(), remembered, mayAdd));
        this.owned = Stream.concat(
                        remembered.keys().values().stream(),
                        remembered.aliases().keySet().stream().map(column -> place(List.of(column))))
                .collect(Collectors.toSet());
        this.spellings = schema.map(KeyNames::spellings).orElse(Map.of());
    }

    /** For a reading that no table and no option has a say in. */
    static KeyNames plain() {
        return new KeyNames(LoadOptions.Shaping.NONE, Set.of(), Optional.empty(), true);
    }

    /** For a reading of other files, which is to leave no trace in the table. */
    KeyNames copy() {
        return new KeyNames(shaping, preferred, table, mayAdd);
    }

    /** The names of the table's columns; none if the load defines it. */
    List<String> columns() {
        return schema.map(KeyNames::columns).orElse(List.of());
    }

    /** Present if the load flattens. */
    Optional<FlatNames> flat() {
        return flat;
    }

    /** As {@link WantedTypes#namesOf}. The keys of the rows themselves start a new reading. */
    List<String> namesOf(List<String> parent, List<FileReader.Key> keys) {
        if (parent.isEmpty()) {
            keysByPath.clear();
            placed.clear();
            taken.clear();
        }
        var siblings = new Siblings(parent, keys);
        siblings.offer(key -> Optional.ofNullable(pinned.get(append(siblings.parentKeys, key.text()))));
        siblings.offer(siblings::rememberedName);
        siblings.offer(key -> Optional.of(key.name()).filter(name -> siblings.spellsColumn(key)));
        siblings.offer(
                key -> Optional.of(key.name()).filter(name -> preferred.contains(key.text()) && siblings.isFree(name)));
        siblings.offer(key -> Optional.of(key.name()).filter(siblings::isFree));
        siblings.offer(key -> Optional.of(siblings.suffixed(key)));
        return keys.stream().map(key -> requireNonNull(siblings.names.get(key))).toList();
    }

    /** The keys of the latest reading that a path of names stands for. */
    List<String> keysOf(List<String> path) {
        var keys = new ArrayList<String>();
        for (int i = 0; i < path.size(); i++) {
            keys.add(keysByPath.getOrDefault(path.subList(0, i + 1), path.get(i)));
        }
        return keys;
    }

    /** Has the keys on a path keep the names that another reading gave them. */
    void pin(List<String> keys, List<String> names) {
        for (int i = 0; i < keys.size(); i++) {
            pinned.put(List.copyOf(keys.subList(0, i + 1)), names.get(i));
        }
    }

    /** What the table is to remember once it has this schema: also the keys that are the first in a column or a field. */
    SourceNames toRemember(Schema grown) {
        var keys = new HashMap<>(remembered.keys());
        var respelled = new HashMap<>(remembered.spellings());
        Map<String, String> places = spellings(grown);
        Optional<FlatNames> flatGrown =
                shaping.flatten().map(separator -> new FlatNames(separator, columns(grown), remembered, true));
        placed.forEach(given -> {
            String column = given.column();
            boolean isNew = has(places, flatGrown, column) && !has(spellings, flat, column);
            boolean isFirst = !owned.contains(column) && (has(spellings, flat, column) || isAliased(column));
            if (isNew || isFirst) {
                keys.put(given.pointer(), column);
                String name = places.getOrDefault(column, given.key());
                respelled.remove(column);
                if (!name.equals(given.key())
                        && name.equalsIgnoreCase(given.key().strip())) {
                    respelled.put(column, name);
                }
            }
        });
        return new SourceNames(
                keys,
                respelled,
                flat.map(FlatNames::aliases).orElse(remembered.aliases()),
                schema.isEmpty() ? flat.isPresent() : remembered.hasWholeNames());
    }

    /** A sentence on the key behind a column of the latest reading, if it had to get a suffix. */
    Optional<String> explain(List<String> path) {
        List<String> keys = keysOf(path);
        String key = keys.get(keys.size() - 1);
        String name = path.get(path.size() - 1);
        return SUFFIX.matcher(name).find() && !SUFFIX.matcher(key.strip()).find()
                ? Optional.of("The key '%s' is called %s, because another key has its name.".formatted(key, name))
                : Optional.empty();
    }

    /** The keys of the objects at one place, while they are given their names. */
    private final class Siblings {
        private final List<String> parent;
        private final List<String> parentKeys;
        private final List<FileReader.Key> keys;
        /** Whether they are part of the row, and not of its envelope. */
        private final boolean areInRow;

        private final Map<FileReader.Key, String> names = new HashMap<>();
        private final Set<String> used = new HashSet<>();
        private final Map<String, Integer> suffixes = new HashMap<>();

        Siblings(List<String> parent, List<FileReader.Key> keys) {
            this.parent = parent;
            this.parentKeys = keysOf(parent);
            this.keys = keys;
            this.areInRow = shaping.inRow(append(parent, "")).isPresent();
        }

        /** Gives each key that has no name yet the one that the rule proposes, unless this reading has used it. */
        void offer(Function<FileReader.Key, Optional<String>> rule) {
            for (FileReader.Key key : keys) {
                if (!names.containsKey(key)) {
                    rule.apply(key).filter(this::isUnused).ifPresent(name -> give(key, name));
                }
            }
        }

        Optional<String> rememberedName(FileReader.Key key) {
            String column = areInRow ? remembered.keys().get(pointerTo(key)) : null;
            if (column == null) {
                return Optional.empty();
            }
            Matcher suffix = SUFFIX.matcher(column);
            return Stream.of(key.name(), key.name() + (suffix.find() ? suffix.group() : ""))
                    .filter(name -> column.equals(columnOf(name)))
                    .findFirst();
        }

        /**
         * Whether it is written just as a stored column is, as in the table's own export. That is not enough where the load
         * flattens, or where the column went to another spelling of this key and has not been renamed since.
         */
        boolean spellsColumn(FileReader.Key key) {
            if (!areInRow || !key.text().equals(spellings.get(columnOf(key.name())))) {
                return false;
            }
            return isFree(key.name())
                    || (flat.isEmpty()
                            && !key.text().equals(remembered.spellings().get(columnOf(key.name()))));
        }

        boolean isFree(String name) {
            return isUnused(name) && !(areInRow && owned.contains(columnOf(name)));
        }

        String suffixed(FileReader.Key key) {
            String stem = areInRow ? columnOf(key.name()) : lower(key.name());
            String name;
            do {
                name = key.name() + "_" + (1 + suffixes.merge(stem, 1, Integer::sum));
            } while (!isFree(name));
            return name;
        }

        private boolean isUnused(String name) {
            return !used.contains(lower(name)) && !(areInRow && taken.contains(columnOf(name)));
        }

        private void give(FileReader.Key key, String name) {
            names.put(key, name);
            used.add(lower(name));
            keysByPath.put(append(parent, name), key.text());
            if (areInRow) {
                taken.add(columnOf(name));
                placed.add(new Placed(key.text(), pointerTo(key), columnOf(name)));
            }
        }

        private String pointerTo(FileReader.Key key) {
            return pointer(append(parentKeys.subList(shaping.envelope().size(), parentKeys.size()), key.text()));
        }

        private String columnOf(String name) {
            List<String> path = shaping.inRow(append(parent, name)).orElseThrow();
            return place(
                    flat.map(naming -> FlatNames.flatten(path, naming::whole)).orElse(path));
        }
    }

    /** Whether the table has this column under a name of ASCII alone. */
    private boolean isAliased(String column) {
        return flat.filter(names -> names.aliases().containsValue(column.substring(1)))
                .isPresent();
    }

    private static boolean has(Map<String, String> places, Optional<FlatNames> flat, String column) {
        return places.containsKey(column)
                || flat.filter(names -> names.isStored(column.substring(1))).isPresent();
    }

    private static List<String> columns(Schema schema) {
        return schema.columns().stream().map(Types.NestedField::name).toList();
    }

    private static Map<String, String> spellings(Schema schema) {
        var spellings = new HashMap<String, String>();
        schema.columns().forEach(column -> addSpellings(List.of(), column, spellings));
        return spellings;
    }

    private static void addSpellings(List<String> parent, Types.NestedField field, Map<String, String> spellings) {
        List<String> path = append(parent, field.name());
        spellings.put(place(path), field.name());
        if (field.type().isNestedType()) {
            field.type().asNestedType().fields().forEach(child -> addSpellings(path, child, spellings));
        }
    }

    /** The same text for all spellings of a column or a field. */
    private static String place(List<String> path) {
        return lower(pointer(path));
    }

    private static String pointer(List<String> path) {
        return path.stream()
                .map(step -> "/" + step.replace("~", "~0").replace("/", "~1"))
                .collect(Collectors.joining());
    }

    /** Unlike {@link Names#fold}, it folds the letters of every script, as Iceberg does. */
    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static List<String> append(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
