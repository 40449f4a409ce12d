package dev.growler.planner.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.store.Atomicity;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.RoutineKind;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A macro or a type that a schema holds among its properties. The value has a line that tells the number of its parts, the kind and
 * two names, and then the definition. A SQL catalog's values are short, so further parts go into properties of their own.
 *
 * @param searched the schema in which the definition's bare names lie
 * @param definition all that follows the name in its CREATE
 */
public record StoredRoutine(RoutineKind kind, Namespace schema, String name, Namespace searched, String definition) {
    private static final String PREFIX = "growler.routine.";
    private static final Pattern VALUE = Pattern.compile("(\\d{1,6}) (MACRO|TYPE) (\\S+) (\\S+)\n(.*)", Pattern.DOTALL);
    private static final int PART_CHARS = 900;

    /** Leaves room for a part's number in the 255 characters of a key. */
    private static final int LONGEST_KEY = 240;

    public static Optional<StoredRoutine> find(String name, Namespace schema, CatalogView catalog) {
        return read(keyOf(name), schema, catalog.schemaProperties(schema));
    }

    public static List<StoredRoutine> allIn(Namespace schema, CatalogView catalog) {
        Map<String, String> properties = catalog.schemaProperties(schema);
        return properties.keySet().stream()
                .filter(key -> key.startsWith(PREFIX) && !key.contains("#"))
                .sorted()
                .flatMap(key -> read(key, schema, properties).stream())
                .toList();
    }

    /** Its name in DuckDB, from its catalog down. */
    public List<String> path() {
        return Scope.path(TableIdentifier.of(schema, name));
    }

    /** What a type stands for. */
    public String type() {
        return definition.replaceFirst("^AS ", "");
    }

    /** The edits that store it, in the place of any other of its name. */
    public List<CatalogEdit> storing(CatalogView catalog) {
        String key = keyOf(name);
        if (key.length() > LONGEST_KEY) {
            throw new GrowlerException(
                    SqlState.INVALID_NAME, "The name is too long for a stored " + Names.fold(kind.name()));
        }
        int[] text = "%s %s %s\n%s"
                .formatted(kind, encode(name), encode(searched.toString()), definition)
                .codePoints()
                .toArray();
        int size = catalog.atomicity(schema) == Atomicity.EVERYTHING ? PART_CHARS : text.length;
        int parts = (text.length + size - 1) / size;
        var edits = new ArrayList<CatalogEdit>();
        List<String> obsolete = new ArrayList<>(storedKeys(catalog));
        for (int i = 0; i < parts; i++) {
            String part = new String(text, i * size, Math.min(size, text.length - i * size));
            String partKey = i == 0 ? key : key + "#" + i;
            edits.add(new CatalogEdit.SetSchemaProperty(
                    schema, partKey, Optional.of(i == 0 ? parts + " " + part : part)));
            obsolete.remove(partKey);
        }
        obsolete.forEach(old -> edits.add(new CatalogEdit.SetSchemaProperty(schema, old, Optional.empty())));
        return edits;
    }

    public List<CatalogEdit> removal(CatalogView catalog) {
        return storedKeys(catalog).stream()
                .<CatalogEdit>map(key -> new CatalogEdit.SetSchemaProperty(schema, key, Optional.empty()))
                .toList();
    }

    private List<String> storedKeys(CatalogView catalog) {
        return catalog.schemaProperties(schema).keySet().stream()
                .filter(key -> (key + "#").startsWith(keyOf(name) + "#"))
                .toList();
    }

    private static Optional<StoredRoutine> read(String key, Namespace schema, Map<String, String> properties) {
        if (!properties.containsKey(key)) {
            return Optional.empty();
        }
        var value = new StringBuilder(properties.get(key));
        int parts = value.toString().matches("(?s)\\d{1,6} .*")
                ? Integer.parseInt(value.substring(0, value.indexOf(" ")))
                : 0;
        int found = 1;
        while (found < parts && properties.containsKey(key + "#" + found)) {
            value.append(properties.get(key + "#" + found++));
        }
        Matcher fields = VALUE.matcher(value);
        if (found != parts || !fields.matches()) {
            throw new GrowlerException(
                    SqlState.IO_ERROR, "The property %s of schema %s is damaged".formatted(key, schema));
        }
        return Optional.of(new StoredRoutine(
                RoutineKind.valueOf(fields.group(2)),
                schema,
                URLDecoder.decode(fields.group(3), UTF_8),
                Namespace.of(URLDecoder.decode(fields.group(4), UTF_8).split("\\.", -1)),
                fields.group(5)));
    }

    private static String keyOf(String name) {
        return PREFIX + encode(Names.fold(name));
    }

    private static String encode(String name) {
        return URLEncoder.encode(name, UTF_8);
    }
}
