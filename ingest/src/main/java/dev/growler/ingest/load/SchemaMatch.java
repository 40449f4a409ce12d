package dev.growler.ingest.load;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TransformCall;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Columns;
import dev.growler.planner.define.FieldMatch;
import dev.growler.planner.define.SchemaGrowth;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.define.TableFitting;
import dev.growler.planner.define.UntypedFields;
import dev.growler.planner.types.Conversion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A source's rows and a table that takes them, as {@code schema_mode} has brought the two together. */
record SchemaMatch(SourceRows rows, TableFitting fitting) {

    /** The table is created or, if there is one, defined anew. */
    static SchemaMatch toNew(
            Name name,
            Optional<TableVersion> replaced,
            TableLoader.Source source,
            List<String> files,
            List<Identifier> key,
            List<TransformCall> partitioning,
            LoadOptions options,
            LoadContext context) {
        SourceRows rows = withControls(source.rows(options.types()::typeOf, false), options);
        if (rows.columns().isEmpty()) {
            failOnBadRow(rows, options, context);
        }
        key.stream().filter(column -> !rows.columns().isEmpty()).forEach(rows::stored);
        if (!options.types().isPartial()) {
            options.types().checkNamesIn(rows);
        }
        Map<String, TypeName> columns = columns(
                rows, column -> column.role() != SourceRows.Role.PASSING && column.role() != SourceRows.Role.OUTSIDE);
        if (columns.isEmpty()) {
            throw SourceFailure.of(
                    files,
                    new GrowlerException(
                            SqlState.INVALID_DATA,
                            "Cannot make table %s: the source is empty, and tells no columns".formatted(name)));
        }
        Map<String, TypeName> typed = options.types().applyTo(columns);
        TableFitting fitting = replaced.map(old -> TableFitting.replace(name, old, typed, partitioning, context))
                .orElseGet(() -> TableFitting.create(
                        name, typed, key, options.merging().keepsKeyUnique(), partitioning, context));
        checkFieldsGiven(columns, options.types(), fitting, options);
        return new SchemaMatch(rows, fitting);
    }

    static SchemaMatch toExisting(
            TableVersion table,
            TableLoader.Source source,
            List<String> files,
            KeyNames names,
            LoadOptions options,
            LoadContext context) {
        boolean merge = options.schemaMode() == LoadOptions.SchemaMode.MERGE;
        Set<Integer> open = UntypedFields.idsOf(table.metadata());
        SourceRows rows;
        GivenTypes given;
        Map<String, TypeName> columns;
        // An untyped field in which others have stored text is a string after all, and must be read as one.
        do {
            given = options.types().openIn(table, open);
            rows = withControls(source.rows(wanted(table.schema(), Set.copyOf(open), given), merge), options);
            columns = columns(rows, column -> switch (column.role()) {
                case DATA -> true;
                case CONTROL, FOLDER -> merge || has(table, column);
                case PASSING -> has(table, column);
                case OUTSIDE -> false;
            });
        } while (open.removeAll(taken(table, columns, open, context)));
        checkTwinsInOrder(columns.keySet(), table, files);
        TableFitting fitting = SchemaGrowth.fit(table, given.applyTo(columns), merge, open, context);
        checkFieldsGiven(columns, given, fitting, options);
        if (!given.isPartial()) {
            given.missingFrom(table).checkNamesIn(rows);
        }
        if (options.schemaMode() == LoadOptions.SchemaMode.STRICT) {
            checkKnown(columns, fitting, rows, files, names);
        }
        if (rows.columns().stream()
                        .noneMatch(column -> Columns.find(
                                        fitting.metadata().schema().asStruct(), column.name())
                                .isPresent())
                && !rows.columns().isEmpty()) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_COLUMN,
                    "Table %s has none of the source's columns: %s"
                            .formatted(table.id(), String.join(", ", columns.keySet())));
        }
        return new SchemaMatch(rows, fitting);
    }

    /** The same, with a table that remembers which keys its new columns are for. */
    SchemaMatch remembering(KeyNames names) {
        return new SchemaMatch(
                rows, fitting.remembering(names.toRemember(fitting.metadata().schema())));
    }

    /** Rows that are all bad tell no columns, and the first of them then shows why. */
    private static void failOnBadRow(SourceRows rows, LoadOptions options, LoadContext context) {
        Sql noKeys = Conversion.problem(Sql.string(null), Sql.string("{}"), Sql.string("it is an object without keys"));
        Sql bad = Sql.of(
                "SELECT * REPLACE (coalesce(?, ?) AS ?) FROM (?)", Input.PROBLEM, noKeys, Input.PROBLEM, rows.query());
        Sql failing = CheckedRows.failOnProblem(bad, options, ", as no row tells the columns of the new table");
        context.lookup().rows(rows.plan(Sql.of("SELECT count(*) FROM (?)", failing), context));
    }

    /** A header's {@code e} and {@code E} become {@code e} and {@code E_2}, so the other order would swap their values. */
    private static void checkTwinsInOrder(Set<String> names, TableVersion table, List<String> files) {
        List<String> stored =
                table.schema().columns().stream().map(Types.NestedField::name).toList();
        for (String later : names) {
            String twin = later.replaceFirst("_\\d+$", "");
            if (!twin.equals(later)
                    && stored.contains(twin)
                    && Names.find(twin, names, name -> name)
                            .filter(first ->
                                    !first.equals(twin) && stored.contains(first + later.substring(twin.length())))
                            .isPresent()) {
                throw SourceFailure.of(
                        files,
                        new GrowlerException(
                                SqlState.INVALID_DATA,
                                "The source has two columns called %s, in another order than table %s has them. Give them names that differ in more than case"
                                        .formatted(twin, table.id())));
            }
        }
    }

    /** A struct in {@code types} must have all the source's fields, or their values would be dropped. */
    private static void checkFieldsGiven(
            Map<String, TypeName> columns, GivenTypes given, TableFitting fitting, LoadOptions options) {
        if (options.schemaMode() == LoadOptions.SchemaMode.IGNORE
                || given.columns().isEmpty()) {
            return;
        }
        FieldMatch.all(columns, fitting.metadata().schema())
                .filter(match -> match.stored().isEmpty() && !match.parents().isEmpty())
                .filter(match ->
                        given.typeOf(List.of(match.parents().get(0).name())).isPresent())
                .findFirst()
                .ifPresent(match -> {
                    throw new GrowlerException(
                            SqlState.UNKNOWN_COLUMN,
                            "The option types lacks the source's field %s. Add it, or drop it with schema_mode = 'ignore'"
                                    .formatted(match.dottedName()));
                });
    }

    private static Set<Integer> taken(
            TableVersion table, Map<String, TypeName> columns, Set<Integer> open, LoadContext context) {
        return FieldMatch.all(columns, table.schema())
                .filter(match -> !SourceTypes.isNull(match.type()))
                .flatMap(
                        match -> match
                                .stored()
                                .filter(field -> !field.type().isListType() || !SourceTypes.isUntyped(match.type()))
                                .stream())
                .map(Types.NestedField::fieldId)
                .filter(id -> open.contains(id) && UntypedFields.holdsValue(table, id, context))
                .collect(Collectors.toSet());
    }

    private static void checkKnown(
            Map<String, TypeName> columns, TableFitting fitting, SourceRows rows, List<String> files, KeyNames names) {
        Schema schema = fitting.metadata().schema();
        List<FieldMatch> lacking = FieldMatch.all(columns, schema)
                .filter(match -> match.stored().isEmpty())
                .toList();
        List<String> unknown = lacking.stream().map(FieldMatch::dottedName).toList();
        if (!unknown.isEmpty()) {
            String hint = rows.find(unknown.get(0))
                    .map(SourceRows.Column::origin)
                    .filter(origin -> !origin.isEmpty())
                    .flatMap(names::explain)
                    .map(sentence -> ". " + sentence)
                    .orElseGet(() ->
                            Names.suggestion(unknown.get(0), schema.idToName().values()));
            throw SourceFailure.of(
                    filesWith(lacking.get(0), rows, files),
                    new GrowlerException(
                            SqlState.UNKNOWN_COLUMN,
                            "Table %s has no column %s%s Load with schema_mode = 'merge' to add what it lacks, or with 'ignore' to drop that"
                                    .formatted(fitting.id(), String.join(", ", unknown), hint.isEmpty() ? "." : hint)));
        }
    }

    /** Those of the files that have a field, or all if that is not known. */
    private static List<String> filesWith(FieldMatch field, SourceRows rows, List<String> files) {
        List<String> path = field.path();
        List<String> origin =
                rows.find(path.get(0)).map(SourceRows.Column::origin).orElse(List.of());
        if (origin.isEmpty()) {
            return files;
        }
        Set<String> without = Set.copyOf(rows.gaps()
                .filesWithout(
                        Stream.concat(origin.stream(), path.stream().skip(1)).toList()));
        List<String> with =
                files.stream().filter(file -> !without.contains(file)).toList();
        return with.isEmpty() ? files : with;
    }

    private static WantedTypes wanted(Schema schema, Set<Integer> open, GivenTypes given) {
        Set<Integer> hidden = open.stream()
                .flatMap(id -> TypeUtil.indexById(Types.StructType.of(schema.findField(id))).keySet().stream())
                .collect(Collectors.toSet());
        Schema typed = TypeUtil.selectNot(schema, hidden);
        return path -> Columns.findNested(typed, new Name(path, 0))
                .map(fields -> fields.get(fields.size() - 1).type())
                .or(() -> given.typeOf(path));
    }

    private static SourceRows withControls(SourceRows rows, LoadOptions options) {
        return rows.withRole(
                SourceRows.Role.CONTROL,
                column -> options.merging().controls().stream()
                        .anyMatch(control -> Names.match(control.text(), column.name())));
    }

    private static Map<String, TypeName> columns(SourceRows rows, Predicate<SourceRows.Column> isStored) {
        var columns = new LinkedHashMap<String, TypeName>();
        rows.columns().stream().filter(isStored).forEach(column -> columns.put(column.name(), column.type()));
        return columns;
    }

    private static boolean has(TableVersion table, SourceRows.Column column) {
        return Columns.find(table.schema().asStruct(), column.name()).isPresent();
    }
}
