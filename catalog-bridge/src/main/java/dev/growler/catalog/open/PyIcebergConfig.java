package dev.growler.catalog.open;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** The catalogs of {@code .pyiceberg.yaml}, from the first of the folders that has one, and of PyIceberg's variables, which win. */
public record PyIcebergConfig(List<Path> folders, Map<String, String> environment) {
    private static final String FILE = ".pyiceberg.yaml";
    private static final String VARIABLE = "pyiceberg_catalog__";
    private static final int DEEPEST = 10;

    static PyIcebergConfig ofProcess() {
        Stream<String> folders = Stream.of(
                System.getenv("PYICEBERG_HOME"),
                System.getenv().getOrDefault("HOME", System.getProperty("user.home")),
                "");
        return new PyIcebergConfig(
                folders.filter(Objects::nonNull).map(Path::of).toList(), System.getenv());
    }

    public Map<String, String> catalog(String name) {
        var all = new HashMap<String, Map<String, String>>();
        folders.stream()
                .map(folder -> folder.resolve(FILE))
                .filter(Files::isRegularFile)
                .findFirst()
                .ifPresent(file -> read(file, all));
        environment.forEach((variable, value) -> {
            String[] parts =
                    Names.fold(variable).replaceFirst("^" + VARIABLE, "").split("__", 2);
            if (Names.fold(variable).startsWith(VARIABLE) && parts.length == 2) {
                String key = parts[1].replace("__", ".");
                all.computeIfAbsent(parts[0].replace('_', '-'), absent -> new HashMap<>())
                        .put(
                                key.contains("-") || (PropertyNames.isCatalogs(key) && !key.contains("."))
                                        ? key
                                        : key.replace('_', '-'),
                                value);
            }
        });
        Map<String, String> found = all.get(Names.fold(name).replace('_', '-'));
        if (found == null) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT,
                    "Neither %s nor a PYICEBERG_CATALOG__ variable has a catalog %s%s"
                            .formatted(FILE, name, Names.suggestion(name, all.keySet())));
        }
        return found;
    }

    /** It reads nodes, not objects, so that a value such as 0123 stays as it is written. */
    private static void read(Path file, Map<String, Map<String, String>> catalogs) {
        try (Reader text = Files.newBufferedReader(file)) {
            Node catalog = children(new Yaml(new LoaderOptions()).compose(text)).get("catalog");
            children(catalog)
                    .forEach((name, node) -> flatten(
                            "",
                            node,
                            catalogs.computeIfAbsent(Names.fold(name).replace('_', '-'), absent -> new HashMap<>()),
                            0));
        } catch (IOException e) {
            throw Disk.failure("read", file, e);
        } catch (YAMLException e) {
            // Its message would quote the line, which may hold a secret.
            String place = e instanceof MarkedYAMLException marked
                    ? " at line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new GrowlerException(SqlState.CANNOT_CONNECT, file + " is not valid YAML" + place);
        }
    }

    private static void flatten(String key, Node node, Map<String, String> properties, int depth) {
        if (node instanceof ScalarNode value) {
            properties.put(key, value.getValue());
        } else if (depth < DEEPEST) {
            children(node)
                    .forEach((name, child) ->
                            flatten(key.isEmpty() ? name : key + "." + name, child, properties, depth + 1));
        }
    }

    private static Map<String, Node> children(@Nullable Node node) {
        var children = new HashMap<String, Node>();
        if (node instanceof MappingNode mapping) {
            mapping.getValue().forEach(entry -> {
                if (entry.getKeyNode() instanceof ScalarNode key) {
                    children.put(key.getValue(), entry.getValueNode());
                }
            });
        }
        return children;
    }
}
