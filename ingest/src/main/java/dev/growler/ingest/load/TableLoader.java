package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TransformCall;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.context.Columns;
import dev.growler.planner.define.TableFitting;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Relation;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** Plans one table's part of a load. */
final class TableLoader {
    /** Gives the rows, reading text as the types that the table wants at each path of the shaped row. */
    interface Source {
        SourceRows rows(WantedTypes wanted, boolean widen);
    }

    private static final String ADVICE = "; on_error = 'reject' would set such rows aside";

    private final Name name;
    private final LoadOptions options;
    private final Staging staging;
    private final LoadContext context;
    private final Optional<TableVersion> existing;
    private final TableIdentifier id;
    private final KeyNames names;

    TableLoader(Name name, LoadOptions options, Staging staging, LoadContext context) {
        this.name = name;
        this.options = options;
        this.staging = staging;
        this.context = context;
        boolean isNew =
                options.create() && context.scope().findTable(name.parts()).isEmpty();
        this.existing = isNew ? Optional.empty() : Optional.of(context.scope().table(name));
        this.id = existing.map(TableVersion::id).orElseGet(() -> context.scope().newName(name));
        this.names = options.keyNames(kept().map(TableVersion::metadata), Optional.empty());
    }

    TableIdentifier id() {
        return id;
    }

    Optional<TableVersion> existing() {
        return existing;
    }

    /** How the table's columns and fields are named from the source's. */
    KeyNames names() {
        return names;
    }

    TableLoad plan(PendingInput selection, Source source, List<TransformCall> partitioning, Rejects rejects) {
        Optional<TableVersion> kept = kept();
        kept.ifPresent(table -> TableFitting.checkPartitioning(table, partitioning));
        List<Identifier> keyNames = keyNames();
        if (selection.isRepeat()) {
            return TableLoad.skipped(id, selection.skipped());
        }
        existing.ifPresent(ScanPlanner::checkWhole);
        kept.ifPresent(table -> VersionedWrite.checkTable(table, options));
        kept.filter(table -> options.topics().isPresent()).ifPresent(this::refuseDefaults);
        SchemaMatch fit = kept.map(
                        table -> SchemaMatch.toExisting(table, source, selection.files(), names, options, context))
                .orElseGet(() -> SchemaMatch.toNew(
                        name,
                        existing,
                        source,
                        selection.files(),
                        VersionedWrite.tableKey(keyNames, options),
                        partitioning,
                        options,
                        context))
                .remembering(names);
        TableMetadata metadata = fit.fitting().metadata();
        List<Types.NestedField> key = columns(keyNames, fit.rows(), metadata.schema());
        var checked = new CheckedRows(fit.rows(), TableRules.of(metadata), key, options);
        checkGivesNoIdentity(checked, TableRules.of(metadata));

        if (options.merging().isLog() && !fit.rows().columns().isEmpty()) {
            checkRanksStored(checked);
        }
        // A quick reading cannot tell where a bad row is, so it fails, and a careful one follows.
        boolean rejecting = options.rejecting().isPresent() && !fit.rows().provisional();
        UnaryOperator<Sql> guarded = query -> rejecting ? query : CheckedRows.failOnProblem(query, options, ADVICE);
        var write = new LoadWrite(
                id, layout(metadata, key), kept.map(table -> table.under(metadata)), name.offset(), context);
        var keyed = new KeyedWrite(
                write,
                options,
                key,
                columns(options.merging().mergeKey(), fit.rows(), metadata.schema()),
                checked,
                staging,
                context);
        Read rows = fit.rows().plan(guarded.apply(checked.query()), context);
        if (options.rejecting().isPresent() || options.mode().merges()) {
            rows = Read.of(Sql.of("SELECT *, rowid AS ? FROM ?", KeyedWrite.NUMBER, Sql.name(staging.stage(rows))));
        }
        if (checked.dependsOnStored()) {
            rows = Read.of(keyed.judgeNewKeys(rows.query(), guarded));
        }
        Sql all = rows.query();
        UnaryOperator<Sql> good = query -> rejecting ? Sql.of("FROM (?) WHERE ? IS NULL", query, Input.PROBLEM) : query;
        Optional<RememberedKeys> remembered = fit.rows().columns().isEmpty()
                ? Optional.empty()
                : RememberedKeys.of(write, selection.note(), key, checked, options.merging());
        Sql winners = options.mode().merges() ? keyed.winners(good.apply(all), remembered) : good.apply(all);
        var constraints = new ConstraintRejects(write, options.mode(), checked, keyed, staging, context);
        if (options.rejecting().isPresent() && constraints.areNeeded()) {
            all = Sql.of(
                    "FROM ?",
                    Sql.name(staging.stage(Read.of(guarded.apply(constraints.judge(all, good.apply(all), winners))))));
            winners = options.mode().merges() ? keyed.onlyAmong(winners, good.apply(all)) : good.apply(all);
        }
        long rejected = options.rejecting().isPresent() ? reject(all, selection, rejects) : 0;
        rows = options.rejecting().isPresent() ? rows.with(good.apply(all)) : rows;
        Plan.Write plan = switch (options.mode()) {
            case APPEND -> write.append(rows);
            case REPLACE -> write.replace(rows);
            case UPSERT -> keyed.upsert(winners);
            case DELETE_INSERT -> keyed.deleteInsert(rows.query(), winners);
            case SCD2 -> new VersionedWrite(write, keyed, key, checked, options, staging).plan(rows.query(), winners);
        };
        long discarded = kept.isPresent() ? 0 : existing.map(this::count).orElse(0L);
        var load = new TableLoad(
                id,
                fit.fitting().edits(),
                Optional.of(plan),
                selection.note(),
                Optional.empty(),
                options.summary(),
                Optional.of(SourceFailure.describe(selection.files()))
                        .filter(files -> options.mode() == LoadOptions.Mode.REPLACE && !options.allowEmpty()),
                Optional.of(new TableLoad.Tally(selection.files().size(), selection.skipped(), rejected, discarded)));
        return remembered.isPresent() ? remembered.get().addTo(load, winners) : load;
    }

    /** A merge leaves its own key unique, unless it is told to let a key stand in several places. So that key needs no check. */
    private WriteLayout layout(TableMetadata table, List<Types.NestedField> key) {
        WriteLayout layout = WriteLayout.of(table).with(options.properties());
        return !options.merging().keepsKeyUnique() || ChangeTarget.isSerializable(table, "merge")
                ? layout.notChecking(
                        key.stream().map(Types.NestedField::fieldId).toList())
                : layout;
    }

    private void checkGivesNoIdentity(CheckedRows checked, TableRules rules) {
        rules.identityColumns().stream()
                .filter(column -> rules.isAlwaysGenerated(column)
                        && checked.sourceOf(column).isPresent())
                .findFirst()
                .ifPresent(column -> {
                    throw new GrowlerException(
                                    SqlState.GENERATED_ALWAYS,
                                    "Column %s of table %s is GENERATED ALWAYS, and takes no value. Load a query without that column"
                                            .formatted(column.name(), id))
                            .at(name.offset());
                });
    }

    /** A batch may lack the field, and only the table can then tell that it is NULL and not misspelt. */
    private void checkRanksStored(CheckedRows checked) {
        for (LoadOptions.Rank rank : options.merging().order()) {
            String column = rank.column().text();
            if (checked.storedAs(rank.column()).isEmpty()) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "To rank a topic's messages by %s, table %s has to store it. Give the table that column and, if it is the envelope's, add_columns = (%1$s AS %1$s)"
                                        .formatted(column, id))
                        .at(rank.column().offset());
            }
        }
    }

    /** Whether a message got one would depend on the others in its batch. */
    private void refuseDefaults(TableVersion table) {
        for (Types.NestedField column : table.schema().columns()) {
            if (TableRules.of(table.metadata()).defaultText(column).isPresent()) {
                throw new GrowlerException(
                                SqlState.NOT_SUPPORTED,
                                "Cannot load a topic into %s, as its column %s has a default. Drop that, and give the value with add_columns"
                                        .formatted(id, column.name()))
                        .at(name.offset());
            }
        }
    }

    /** A file that is read again has had its bad rows set aside before. */
    private long reject(Sql rows, PendingInput selection, Rejects rejects) {
        if (options.mode() == LoadOptions.Mode.REPLACE
                || options.merging().scope().isPresent()) {
            rejects.checkAnyGood(rows);
        }
        return rejects.take(
                Optional.of(id),
                selection.again().isEmpty()
                        ? rows
                        : Sql.of(
                                "FROM (?) WHERE ? IS NULL OR ? NOT IN (?)",
                                rows,
                                Input.PROBLEM,
                                Input.FILE,
                                Sql.list(selection.again(), Sql::string)));
    }

    /** The table, unless the load defines it. */
    private Optional<TableVersion> kept() {
        return existing.filter(table -> options.schemaMode() != LoadOptions.SchemaMode.OVERWRITE);
    }

    private List<Identifier> keyNames() {
        List<Identifier> key = options.merging().primaryKey();
        if (key.isEmpty() && options.mode().merges()) {
            key = existing.stream()
                    .flatMap(table -> new TreeSet<>(table.schema().identifierFieldNames()).stream())
                    .filter(column ->
                            options.mode() != LoadOptions.Mode.SCD2 || !Names.match(column, VersionedWrite.FROM))
                    .map(column -> new Identifier(column, name.offset()))
                    .toList();
        }
        boolean needsKey = options.mode().merges()
                && (options.merging().isByKeyAlone()
                        || !options.merging().order().isEmpty());
        if (key.isEmpty() && needsKey) {
            String others = options.mode().updates() || !options.merging().isByKeyAlone()
                    ? ""
                    : ", a merge_key or a destination_scope";
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "Table %s has no primary key, so this load needs a primary_key%s".formatted(id, others))
                    .at(name.offset());
        }
        return key;
    }

    /** Both sides must have them, unless the source is so empty that it has no columns. */
    private static List<Types.NestedField> columns(List<Identifier> names, SourceRows source, Schema schema) {
        return names.stream()
                .map(column -> Columns.column(
                        schema,
                        source.columns().isEmpty()
                                ? column
                                : new Identifier(source.stored(column).name(), column.offset())))
                .toList();
    }

    private long count(TableVersion table) {
        Relation rows = context.reads().hidden(new Contents.Stored(table, false));
        return Long.parseLong(requireNonNull(context.evaluate(Sql.of("(SELECT count(*) FROM ?)", rows.name()))));
    }
}
