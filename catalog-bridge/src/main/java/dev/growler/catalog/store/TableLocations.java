package dev.growler.catalog.store;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.FolderNames;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where new tables go, as far as a connection's properties say.
 *
 * @param registersTables whether a table that already lies there joins the catalog when it is named
 */
public record TableLocations(Optional<String> warehouse, Optional<String> layout, boolean registersTables) {
    private static final String LAYOUT = "table_location_layout";
    private static final Pattern FIELD = Pattern.compile("\\{([^}]*)}");

    public static TableLocations of(Optional<String> warehouse, Map<String, String> properties) {
        var placement = new TableLocations(
                warehouse.map(Locations::absolute),
                Optional.ofNullable(properties.get(LAYOUT)),
                Boolean.parseBoolean(properties.get("register_new_tables")));
        placement.layout().ifPresent(layout -> {
            if (!layout.contains("{table_name}")) {
                throw invalid("it needs {table_name}");
            }
            requireNonNull(placement.byLayout(List.of("schema"), "table"));
        });
        return placement;
    }

    public Optional<String> byLayout(List<String> schema, String table) {
        return layout.map(pattern -> {
            String path = FIELD.matcher(pattern)
                    .replaceAll(field -> Matcher.quoteReplacement(
                            switch (field.group(1)) {
                                case "dataset_name", "namespace" -> FolderNames.of(String.join(".", schema));
                                case "table_name" -> FolderNames.of(table);
                                default ->
                                    throw invalid("it knows {dataset_name}, {namespace} and {table_name}, but not "
                                            + field.group());
                            }));
            boolean absolute =
                    !LocalPaths.isLocal(path) || LocalPaths.path(path).isAbsolute();
            return Locations.absolute(
                    absolute
                            ? path
                            : warehouse.orElseThrow(() -> invalid("it is relative, and no warehouse location is set"))
                                    + "/" + path);
        });
    }

    private static GrowlerException invalid(String reason) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, "Cannot use this " + LAYOUT + ": " + reason);
    }
}
