package dev.growler.ingest.load;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.planner.filter.Volatility;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads a load's source for each of its tables, and gives the rows as that table is to see them. */
final class ShapedSource {
    private final LoadSource origin;
    private final LoadOptions options;
    private final Optional<Identifier> route;
    private final RowShaper shaper;
    private final Staging staging;
    private final LoadContext context;
    private final Consumer<String> notices;
    /** What the first reading is to compute the shared values for. */
    private Optional<PendingInput> toShare = Optional.empty();

    private Optional<SharedValues> shared = Optional.empty();
    /** The route's path in the source. Every table must find it under the names that the first reading gave it. */
    private List<String> routeNames = List.of();

    private List<String> routeKeys = List.of();

    /** The route is the column that names each row's table, if there is one. */
    ShapedSource(
            LoadSource origin,
            LoadOptions options,
            Optional<Identifier> route,
            Staging staging,
            LoadContext context,
            Consumer<String> notices) {
        this.origin = origin;
        this.options = options;
        this.route = route;
        this.shaper = new RowShaper(options.shaping(), options.topics().isPresent(), context);
        this.staging = staging;
        this.context = context;
        this.notices = notices;
    }

    /** Says that these rows will be read more than once, and that the user's SQL must give each reading the same. */
    void share(PendingInput rows) {
        toShare = Optional.of(rows)
                .filter(all -> options.shaping().added().isPresent()
                        || shaper.condition().isPresent());
    }

    /** Whether the rows would go to other tables if they were loaded again. */
    boolean routesAtRandom(WantedTypes wanted) {
        Optional<String> added = options.shaping()
                .added()
                .flatMap(list -> Names.find(route.orElseThrow().text(), list.names(), name -> name));
        return added.isPresent()
                && shaper.addedVolatilities(reshaped(origin.all(), newNames(), wanted, false, Optional.empty()))
                                .get(added.get())
                        == Volatility.VOLATILE;
    }

    /** Reads the rows of a routed load to find their tables. */
    SourceRows readRoutes(PendingInput selection, WantedTypes wanted) {
        KeyNames names = newNames();
        SourceRows rows = read(selection, names, wanted, false, Optional.empty());
        if (routeNames.isEmpty()) {
            routeNames = rows.find(route.orElseThrow().text())
                    .map(SourceRows.Column::origin)
                    .orElse(List.of());
            routeKeys = names.keysOf(routeNames);
        }
        return rows;
    }

    /** @param unwanted the rows of other tables, by the route's path */
    SourceRows read(
            PendingInput selection,
            KeyNames names,
            WantedTypes wanted,
            boolean widen,
            Optional<FileReader.Unwanted> unwanted) {
        names.pin(routeKeys, routeNames);
        // Shared values are found by counting rows, so none may be left out.
        SourceRows rows = reshaped(
                selection,
                names,
                wanted,
                widen,
                unwanted.filter(others -> shared.isEmpty())
                        .map(others -> new FileReader.Unwanted(routeKeys, others.values())));
        if (toShare.isPresent()) {
            boolean areMessages = options.topics().isPresent();
            SourceRows all = !areMessages && toShare.get().files().equals(selection.files())
                    ? rows
                    : reshaped(toShare.get(), names.copy(), wanted, widen, Optional.empty());
            shared = SharedValues.compute(all, route, areMessages, shaper, staging, context);
            toShare = Optional.empty();
        }
        return shared.map(values -> values.applyTo(rows, shaper)).orElseGet(() -> shaper.filter(shaper.extend(rows)));
    }

    private KeyNames newNames() {
        return options.keyNames(Optional.empty(), route);
    }

    private SourceRows reshaped(
            PendingInput selection,
            KeyNames names,
            WantedTypes wanted,
            boolean widen,
            Optional<FileReader.Unwanted> unwanted) {
        var folders = new FolderColumns(origin.filesOf(selection), options.shaping());
        List<String> stored = names.columns();
        List<String> named = options.files().header().orElse(true) ? List.of() : stored;
        // Files without a header may have all of the table's columns, or all but those that their folders give.
        var positions = new PositionalNames(folders.others(named));
        Input input = origin.read(selection, ofSource(positions, names, wanted), widen, unwanted);
        if (positions.names().size() != input.columns().size()
                && !positions.names().equals(named)) {
            positions = new PositionalNames(named);
            input = origin.read(selection, ofSource(positions, names, wanted), widen, unwanted);
        }
        input.notices().forEach(notices);
        SourceRows rows = shaper.reshape(
                positions.rename(SourceRows.of(input, origin.readsTables())), names, assumed(stored, wanted));
        List<String> replaced = options.shaping()
                .added()
                .map(added -> Names.fold(added.names()))
                .orElse(List.of());
        return folders.addTo(
                rows, name -> replaced.contains(Names.fold(name)) ? Optional.empty() : wanted.typeOf(List.of(name)));
    }

    /** What the table wants, by the source's own names. */
    private WantedTypes ofSource(PositionalNames positions, KeyNames names, WantedTypes wanted) {
        return new WantedTypes() {
            @Override
            public Optional<Type> typeOf(List<String> path) {
                return shaper.pathOf(positions.rename(path), names).flatMap(wanted::typeOf);
            }

            @Override
            public FileReader.Use useOf(List<String> path) {
                return use(positions.rename(path), names);
            }

            @Override
            public List<String> namesOf(List<String> parent, List<FileReader.Key> keys) {
                return names.namesOf(parent, keys);
            }
        };
    }

    /** A message is a whole row, in which a missing field is NULL, whatever the others of its batch have. */
    private Map<String, Sql> assumed(List<String> stored, WantedTypes wanted) {
        var columns = new TreeMap<String, Sql>(Comparator.comparing(Names::fold));
        if (options.topics().isPresent()) {
            var names = new ArrayList<>(stored);
            options.merging().hardDelete().ifPresent(flag -> names.add(flag.text()));
            route.ifPresent(column -> names.add(column.text()));
            names.forEach(name -> columns.put(
                    name, DuckTypes.cast(Sql.NULL, wanted.typeOf(List.of(name)).orElse(Types.StringType.get()))));
        }
        return columns;
    }

    private FileReader.Use use(List<String> path, KeyNames names) {
        if (shaper.isEnvelope(path)) {
            return FileReader.Use.ENVELOPE;
        }
        // A field of the envelope may rank its row too.
        List<String> column = Names.fold(shaper.pathOf(path, names).orElse(path));
        boolean ranks = options.merging().order().stream()
                .anyMatch(rank -> column.equals(List.of(Names.fold(rank.column().text()))));
        return ranks ? FileReader.Use.ORDER : FileReader.Use.DATA;
    }
}
