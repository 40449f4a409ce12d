package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.Adoption;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.FileField;
import dev.growler.common.Names;
import dev.growler.parser.ast.Call;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.StructLikeSet;

/** {@code add_files}, which makes Parquet files part of a table where they lie. */
public final class AddFilesPlanner {
    private static final String FILTER = "partition_filter";

    private final TableVersion table;
    private final PlanContext context;
    private final FieldNames names;

    /** Files that can be checked and read as one. */
    private record Shape(FileField columns, Set<String> folders) {}

    private AddFilesPlanner(TableVersion table, PlanContext context) {
        this.table = table;
        this.context = context;
        this.names = new FieldNames(table);
    }

    public static Plan plan(Call call, PlanContext context) {
        var arguments =
                Arguments.of(call, context, "table", "source_table", FILTER, "check_duplicate_files", "parallelism");
        arguments.refuseTuning("parallelism");
        return new AddFilesPlanner(context.scope().table(arguments.table("table")), context).plan(arguments);
    }

    private Plan plan(Arguments arguments) {
        List<OfferedFile> files = filter(OfferedFile.find(arguments, context), arguments);
        if (arguments.flag("check_duplicate_files").orElse(true)) {
            checkNew(files);
        }
        checkNoneIsReadByPosition(files.get(0));
        context.files().fetch(files.stream().map(OfferedFile::path).toList());
        var added = new ArrayList<DataFile>();
        byShape(files).forEach((shape, alike) -> {
            var columns = new ColumnMatch(alike.get(0), shape.columns(), table.schema(), names);
            checkFolders(alike.get(0), columns);
            added.addAll(FileStatistics.of(alike, columns, table, context));
        });

        StructLikeSet partitions = StructLikeSet.create(table.metadata().spec().partitionType());
        added.forEach(file -> partitions.add(file.partition()));
        var adoption = new Adoption(added, names.mapping(), new SnapshotLabel(SnapshotRef.MAIN_BRANCH, Map.of()));

        return new Report(Report.number("added_files_count"), Report.number("changed_partition_count"))
                .add(added.size(), partitions.size())
                .after(
                        added.isEmpty()
                                ? Plan.Edit.of()
                                : new Plan.Import(
                                        Plan.Edit.of(new CatalogEdit.ChangeTable(table.id(), adoption)),
                                        table.id(),
                                        added));
    }

    private List<OfferedFile> filter(List<OfferedFile> files, Arguments arguments) {
        Map<String, String> wanted = arguments.map(FILTER);
        for (String column : wanted.keySet()) {
            if (Names.find(column, table.schema().columns(), Types.NestedField::name)
                    .filter(this::isPartition)
                    .isEmpty()) {
                throw arguments.invalid(FILTER, "table %s is not partitioned by %s".formatted(table.id(), column));
            }
            files.stream().filter(file -> !file.hasFolder(column)).findFirst().ifPresent(file -> {
                throw arguments.invalid(FILTER, "%s lies in no folder %s=...".formatted(file.location(), column));
            });
        }
        List<OfferedFile> chosen = files.stream()
                .filter(file ->
                        wanted.entrySet().stream().allMatch(pair -> file.liesIn(pair.getKey(), pair.getValue())))
                .toList();
        if (chosen.isEmpty()) {
            throw arguments.invalid(FILTER, "no folder matches it");
        }
        return chosen;
    }

    private void checkNew(List<OfferedFile> files) {
        var paths = new RealPaths();
        var held = new HashSet<String>();
        new TableFiles(table.metadata(), table.io())
                .visit(Stream.ofNullable(table.snapshot()).toList(), (file, kind) -> held.add(paths.of(file)));
        for (OfferedFile file : files) {
            if (!held.add(paths.of(file.location()))) {
                throw file.refusal(
                        "table %s already has it. With check_duplicate_files => false its rows are added again"
                                .formatted(table.id()));
            }
        }
    }

    /** Adoption gives the table a name mapping, by which the files that it now reads by position could show other values. */
    private void checkNoneIsReadByPosition(OfferedFile offered) {
        if (table.metadata().properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
            return;
        }
        // Iceberg's writers give every file ids, so only the files outside their folders are opened.
        List<String> written = TableFolders.written(table.metadata());
        var foreign = new ArrayList<String>();
        new TableFiles(table.metadata(), table.io())
                .visit(Stream.ofNullable(table.snapshot()).toList(), (file, kind) -> {
                    if (kind == TableFiles.Kind.DATA
                            && !Names.fold(file).matches("(?s).*\\.(orc|avro)")
                            && written.stream().noneMatch(folder -> RealPaths.isInside(file, folder))) {
                        foreign.add(file);
                    }
                });
        for (String location : foreign) {
            List<OfferedFile> held = context.files().match(location).stream()
                    .map(OfferedFile::of)
                    .toList();
            context.files().fetch(held.stream().map(OfferedFile::path).toList());
            if (!held.isEmpty()
                    && byShape(held).keySet().stream()
                            .anyMatch(shape -> !shape.columns().hasIds())) {
                throw offered.refusal(
                        "table %s reads %s by position, and would then read it by name. Set %s first, or copy the new rows with INSERT"
                                .formatted(table.id(), location, TableProperties.DEFAULT_NAME_MAPPING));
            }
        }
    }

    /** Only a partition can give a file the value of a column that it lacks. */
    private void checkFolders(OfferedFile file, ColumnMatch columns) {
        for (Types.NestedField column : table.schema().columns()) {
            if (file.hasFolder(column.name()) && !columns.holds(column) && !isPartition(column)) {
                throw file.refusal("only its folder gives the column %s, and table %s is not partitioned by that"
                        .formatted(column.name(), table.id()));
            }
        }
    }

    private boolean isPartition(Types.NestedField column) {
        return table.metadata().spec().identitySourceIds().contains(column.fieldId());
    }

    private Map<Shape, List<OfferedFile>> byShape(List<OfferedFile> files) {
        Map<Path, FileField> schemas =
                FileField.byFile(context.lookup().rows(FileField.footers(OfferedFile.list(files))));
        return files.stream()
                .collect(Collectors.groupingBy(
                        file -> new Shape(
                                requireNonNull(schemas.get(file.path())),
                                file.folders().keySet()),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
