package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Relation;
import dev.growler.planner.read.ScanFilters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads and extends a table's {@link KeyRun}s for a load with {@code dedup_sort}. They hold the changes that a stored row
 * cannot speak for: deletions and, if the table does not store the order's columns, all others too.
 */
final class RememberedKeys {
    private static final String DELETED = "deleted";

    /** A look-up reads the row group of each late key, so the groups are small. */
    private static final int GROUP_ROWS = 8192;

    private final LoadWrite write;
    private final LoadNote note;
    private final List<RunMatch.Term> key;
    private final List<RunMatch.Term> order;
    private final Ranking ranking;
    private final boolean remembersUpdates;

    private RememberedKeys(
            LoadWrite write,
            LoadNote note,
            List<RunMatch.Term> key,
            List<RunMatch.Term> order,
            LoadOptions.Merging merging) {
        this.write = write;
        this.note = note;
        this.key = key;
        this.order = order;
        this.ranking = new Ranking(merging.order());
        this.remembersUpdates = merging.isByKeyAlone()
                && order.stream().anyMatch(term -> term.column().fieldId().isEmpty());
    }

    /** Empty for a load without an order, or whose keys need not be unique in the whole table. */
    static Optional<RememberedKeys> of(
            LoadWrite write,
            LoadNote note,
            List<Types.NestedField> key,
            CheckedRows checked,
            LoadOptions.Merging merging) {
        if (merging.order().isEmpty() || merging.scope().isPresent() || !merging.findsMovedKeys()) {
            return Optional.empty();
        }
        List<RunMatch.Term> keyTerms = key.stream()
                .map(column -> new RunMatch.Term(
                        new KeyRun.Column(column.name(), OptionalInt.of(column.fieldId())),
                        column.type(),
                        write.slot(column)))
                .toList();
        return Optional.of(new RememberedKeys(write, note, keyTerms, checked.order(write.context()), merging));
    }

    /**
     * A query for the keys of those rows over which a remembered change wins, each with {@link CheckedRows#DELETES} of
     * that change. It is empty if the bounds of the files show that there are none.
     */
    Optional<Read> outranked(Sql rows) {
        Map<KeyRun.Shape, List<KeyRun.File>> byShape = note.seen().runs().stream()
                .collect(Collectors.groupingBy(
                        KeyRun::shape,
                        LinkedHashMap::new,
                        Collectors.flatMapping(run -> run.files().stream(), Collectors.toList())));
        var relations = new ArrayList<Relation>();
        var queries = new ArrayList<Sql>();
        byShape.forEach((shape, all) -> RunMatch.of(
                        shape, key, order, ranking, write.layout().schema())
                .ifPresent(match -> {
                    List<KeyRun.File> files = needed(all, match, rows);
                    if (!files.isEmpty()) {
                        Relation relation = declare(shape, files);
                        relations.add(relation);
                        queries.add(Sql.of(
                                "SELECT ?, ? AS ? FROM ? JOIN (FROM (?) WHERE ?) ON ? WHERE ?",
                                Sql.list(key, RunMatch.Term::value),
                                Sql.name(DELETED),
                                CheckedRows.DELETES,
                                relation.name(),
                                rows,
                                Sql.join(
                                        " OR ",
                                        files.stream().map(match::mayOutrank).toList()),
                                match.sameKey(),
                                match.outranks()));
                    }
                }));
        return queries.isEmpty() ? Optional.empty() : Optional.of(read(Sql.join(" UNION ALL ", queries), relations));
    }

    /** The load, made to remember its winning rows as well. */
    TableLoad addTo(TableLoad load, Sql winners) {
        List<KeyRun> runs = note.seen().runs();
        Sql changes = remembersUpdates ? winners : Sql.of("FROM (?) WHERE ?", winners, CheckedRows.DELETES);
        long count =
                Long.parseLong(requireNonNull(write.context().evaluate(Sql.of("(SELECT count(*) FROM (?))", changes))));
        if (count == 0) {
            return load.remembering(note.keeping(runs), Optional.empty());
        }
        KeyRun.Shape shape = shape();
        List<KeyRun> merged = RunTiers.toMerge(
                runs.stream().filter(run -> run.shape().equals(shape)).toList(), count);
        Sql fresh = Sql.of(
                "SELECT ?, ? FROM (?)",
                Sql.list(terms(), term -> DuckTypes.cast(term.value(), term.type())),
                CheckedRows.DELETES,
                changes);
        return load.remembering(
                note.keeping(runs.stream().filter(run -> !merged.contains(run)).toList()),
                Optional.of(new TableLoad.NewRun(
                        shape, layout(shape), merged.isEmpty() ? Read.of(fresh) : merge(shape, merged, fresh))));
    }

    private List<KeyRun.File> needed(List<KeyRun.File> files, RunMatch match, Sql rows) {
        List<@Nullable String> isNeeded = write.context()
                .lookup()
                .rows(Sql.of(
                        "SELECT ? FROM (?)",
                        Sql.list(files, file -> Sql.of("bool_or(?)", match.mayOutrank(file))),
                        rows))
                .get(0);
        return IntStream.range(0, files.size())
                .filter(i -> Boolean.parseBoolean(isNeeded.get(i)))
                .mapToObj(files::get)
                .toList();
    }

    /** A key keeps its latest deletion beside its latest update, as the update counts only while its row is stored. */
    private Read merge(KeyRun.Shape shape, List<KeyRun> runs, Sql fresh) {
        Relation old = declare(
                shape, runs.stream().flatMap(run -> run.files().stream()).toList());
        List<Sql> columns = shape.row().fields().stream()
                .map(field -> Sql.name(field.name()))
                .toList();
        return read(
                Sql.of(
                        "FROM (FROM ? UNION ALL ?) QUALIFY row_number() OVER (PARTITION BY ?, ? ORDER BY ?) = 1",
                        old.name(),
                        fresh,
                        Sql.list(columns.subList(0, key.size())),
                        Sql.name(DELETED),
                        Sql.list(ranking.sortKeys(columns.subList(key.size(), columns.size() - 1)))),
                List.of(old));
    }

    private Relation declare(KeyRun.Shape shape, List<KeyRun.File> files) {
        TableVersion table = write.stored().orElseThrow();
        TableMetadata asTable = asTable(shape);
        Scan scan = new Scan(table.id() + "'s load record", asTable.schema(), asTable, table.io(), List.of(), false)
                .whole(files.stream().map(file -> file.in(table.metadata())).toList());
        return write.context().reads().hidden(new Contents.Computed(scan));
    }

    private Read read(Sql query, List<Relation> relations) {
        return write.context()
                .reads()
                .plan(
                        query,
                        new ScanFilters(relations.stream()
                                .collect(Collectors.toMap(Relation::marker, relation -> Expressions.alwaysTrue()))));
    }

    private KeyRun.Shape shape() {
        var fields = new ArrayList<Types.NestedField>();
        terms().forEach(term -> fields.add(Types.NestedField.optional(0, "value" + fields.size(), term.type())));
        fields.add(Types.NestedField.optional(0, DELETED, Types.BooleanType.get()));
        return new KeyRun.Shape(
                key.stream().map(RunMatch.Term::column).toList(),
                order.stream().map(RunMatch.Term::column).toList(),
                TypeUtil.assignFreshIds(Types.StructType.of(fields), new AtomicInteger()::incrementAndGet)
                        .asStructType());
    }

    private WriteLayout layout(KeyRun.Shape shape) {
        return WriteLayout.of(asTable(shape))
                .with(Map.of(
                        TableProperties.WRITE_DATA_LOCATION,
                        KeyRun.folder(write.layout().location()),
                        TableProperties.DEFAULT_WRITE_METRICS_MODE,
                        "truncate(64)",
                        WriteLayout.GROUP_ROWS,
                        String.valueOf(GROUP_ROWS)));
    }

    /** Runs are read and written as the data files of this table, which no catalog has. */
    private TableMetadata asTable(KeyRun.Shape shape) {
        Schema schema = shape.row().asSchema();
        SortOrder.Builder byKey = SortOrder.builderFor(schema);
        schema.columns().stream()
                .limit(shape.key().size())
                .filter(column -> column.type().isPrimitiveType())
                .forEach(column -> byKey.asc(column.name()));
        return TableMetadata.newTableMetadata(
                schema,
                PartitionSpec.unpartitioned(),
                byKey.build(),
                write.layout().location(),
                Map.of(TableProperties.FORMAT_VERSION, String.valueOf(SupportedTables.LATEST_VERSION)));
    }

    private List<RunMatch.Term> terms() {
        return Stream.concat(key.stream(), order.stream()).toList();
    }
}
