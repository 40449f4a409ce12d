package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.types.Conversion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Unwraps, flattens, extends and filters a source's rows, in that order. */
final class RowShaper {
    /** A column, and how it is computed from the step before. */
    private record Made(SourceRows.Column column, Sql value) {
        static Made kept(SourceRows.Column column) {
            return new Made(column, column.sql());
        }

        Stream<Made> fields(UnaryOperator<String> naming) {
            return ((TypeName.StructOf) column.type())
                    .fields().stream()
                            .map(field -> new Made(
                                    new SourceRows.Column(
                                            naming.apply(field.name().text()),
                                            field.type(),
                                            column.role(),
                                            Stream.concat(
                                                            column.origin().stream(),
                                                            Stream.of(
                                                                    field.name().text()))
                                                    .toList()),
                                    Sql.of(
                                            "struct_extract(?, ?)",
                                            value,
                                            Sql.string(field.name().text()))));
        }
    }

    private static final Sql ELEMENT = Sql.name(RowAddress.HIDDEN + "_element");

    private final LoadOptions.Shaping shaping;
    private final boolean isBatch;
    private final LoadContext context;

    /** A batch of messages may be so small that its lack of a field says nothing about the option that names it. */
    RowShaper(LoadOptions.Shaping shaping, boolean isBatch, LoadContext context) {
        this.isBatch = isBatch;
        this.shaping = shaping;
        this.context = context;
    }

    /**
     * Does the steps that run no SQL of the user's. {@link #extend} and {@link #filter} follow.
     *
     * @param assumed the columns that the rows have even if none names them, each with a NULL of its type
     */
    SourceRows reshape(SourceRows source, KeyNames names, Map<String, Sql> assumed) {
        SourceRows rows = shaping.unwrap().map(field -> unwrap(source, field)).orElse(source);
        if (names.flat().isPresent()) {
            List<String> stored = names.columns();
            FlatNames flat = names.flat().get();
            rows = select(
                    rows,
                    rows.columns().stream()
                            .map(Made::kept)
                            .flatMap(made -> flattenColumn(made, stored, flat))
                            .toList(),
                    Input.PROBLEM);
        }
        return complete(rows, assumed);
    }

    /** A row that could not be read is kept, as it may well be one that passes. */
    SourceRows filter(SourceRows rows) {
        return condition().isEmpty() || rows.columns().isEmpty()
                ? rows
                : rows.where(Sql.of("(? OR ? IS NOT NULL)", condition().get(), Input.PROBLEM))
                        .withUserSql();
    }

    /** The {@code source_filter}. */
    Optional<Sql> condition() {
        return shaping.filter().map(filter -> Sql.of("CAST(? AS BOOLEAN)", filter));
    }

    /** The volatility of each column of {@code add_columns}, by its name. */
    Map<String, Volatility> addedVolatilities(SourceRows rows) {
        var volatilities = new LinkedHashMap<String, Volatility>();
        if (shaping.added().isPresent() && !rows.columns().isEmpty()) {
            Sql query = Sql.of("SELECT ? FROM (?)", shaping.added().get().sql(), standIn(labelled(rows)));
            Optional<PlanOperator> plan = context.reads().logicalPlan(query);
            List<Analyzer.Column> columns = context.reads().describe(query);
            for (int i = 0; i < columns.size(); i++) {
                volatilities.put(
                        columns.get(i).name(),
                        plan.isEmpty() ? Volatility.VOLATILE : Volatility.ofColumn(plan.get(), i));
            }
        }
        return volatilities;
    }

    /** Whether the filter, or a column that it may look at, can differ from one evaluation to the next. */
    boolean filtersAtRandom(SourceRows rows) {
        return condition().isPresent()
                && !rows.columns().isEmpty()
                && context.reads()
                                .volatility(filter(extend(rows.with(standIn(rows), rows.columns())))
                                        .query())
                        == Volatility.VOLATILE;
    }

    /** A row of NULLs with these columns, so that a plan over it shows only what the user's SQL does. */
    private Sql standIn(SourceRows rows) {
        return Sql.of(
                "SELECT ?",
                Sql.list(
                        context.reads().describe(rows.query()),
                        column -> Sql.of("CAST(NULL AS ?) AS ?", Sql.printed(column.type()), Sql.name(column.name()))));
    }

    /** Whether a field of the source is the one that is unwrapped, or holds it. */
    boolean isEnvelope(List<String> source) {
        List<String> envelope = Names.fold(shaping.envelope());
        return source.size() <= envelope.size() && Names.fold(source).equals(envelope.subList(0, source.size()));
    }

    /** The path in the shaped row of a field of the source, if it gets there as it is. */
    Optional<List<String>> pathOf(List<String> source, KeyNames names) {
        List<String> replaced =
                shaping.added().map(added -> Names.fold(added.names())).orElse(List.of());
        return shaping.inRow(source)
                .map(path -> names.flat()
                        .map(flat -> FlatNames.flatten(path, flat::of))
                        .orElse(path))
                .filter(path -> !replaced.contains(Names.fold(path.get(0))));
    }

    private SourceRows unwrap(SourceRows envelopes, Identifier field) {
        if (envelopes.columns().isEmpty()) {
            return envelopes;
        }
        List<String> steps = shaping.envelope();
        if (isBatch && !holdsObject(envelopes.columns().stream().map(Made::kept), steps)) {
            Sql text = Sql.of("CAST(to_json(?) AS VARCHAR)", envelopes.struct());
            Sql problem = Conversion.problem(Sql.string(null), text, Sql.string("it has no object " + field.text()));
            return select(envelopes, List.of(), Sql.of("coalesce(?, ?)", Input.PROBLEM, problem));
        }
        Made row = Made.kept(envelopes.column(new Identifier(steps.get(0), field.offset())));
        for (String step : steps.subList(1, steps.size())) {
            row = Names.find(step, fieldsOf(row, field), made -> made.column().name())
                    .orElseThrow(() -> new GrowlerException(
                                    SqlState.UNKNOWN_COLUMN, "The source has no field " + field.text())
                            .at(field.offset()));
        }
        if (!(row.column().type() instanceof TypeName.ListOf list)) {
            return open(envelopes, row, field);
        }
        // A missing list, and an envelope that is bad, must each leave a row to be reported.
        Sql elements = Sql.of(
                "SELECT *, unnest(CASE WHEN ? IS NULL OR (? IS NOT NULL AND len(?) = 0) THEN [NULL] ELSE ? END) AS ? FROM (?)",
                row.value(),
                Input.PROBLEM,
                row.value(),
                row.value(),
                ELEMENT,
                envelopes.query());
        SourceRows.Column column = row.column();
        var element = new SourceRows.Column(column.name(), list.element(), column.role(), column.origin());
        return open(envelopes.with(elements, envelopes.columns()), new Made(element, ELEMENT), field);
    }

    /** Makes columns of the row's fields, and keeps those of the envelope's that have other names. */
    private SourceRows open(SourceRows envelopes, Made row, Identifier field) {
        List<String> steps = shaping.envelope();
        var columns = new ArrayList<>(fieldsOf(row, field));
        envelopes.columns().stream()
                .filter(outer -> !Names.match(outer.name(), steps.get(0)) || steps.size() > 1)
                .filter(outer -> Names.find(
                                outer.name(), columns, made -> made.column().name())
                        .isEmpty())
                .forEach(outer -> columns.add(Made.kept(outer.as(SourceRows.Role.OUTSIDE))));
        Sql empty =
                Conversion.problem(Sql.string(field.text()), Sql.string(null), Sql.string("the envelope holds no row"));
        return select(
                envelopes,
                columns,
                Sql.of("coalesce(?, CASE WHEN ? IS NULL THEN ? END)", Input.PROBLEM, row.value(), empty));
    }

    private static boolean holdsObject(Stream<Made> fields, List<String> path) {
        return path.isEmpty()
                || fields.anyMatch(made -> Names.match(made.column().name(), path.get(0))
                        && made.column().type() instanceof TypeName.StructOf
                        && holdsObject(made.fields(UnaryOperator.identity()), path.subList(1, path.size())));
    }

    private static List<Made> fieldsOf(Made object, Identifier option) {
        if (!(object.column().type() instanceof TypeName.StructOf)) {
            throw new GrowlerException(
                            SqlState.TYPE_MISMATCH,
                            "Cannot unwrap %s: %s is not an object or a list of objects"
                                    .formatted(option.text(), object.column().name()))
                    .at(option.offset());
        }
        return object.fields(UnaryOperator.identity()).toList();
    }

    /** A nested value counts whole: those of its columns in the table that it has no field for are given as NULL. */
    private Stream<Made> flattenColumn(Made made, List<String> stored, FlatNames flat) {
        SourceRows.Column column = made.column();
        if (column.role() == SourceRows.Role.OUTSIDE) {
            return Stream.of(made);
        }
        String name = flat.column(column.name());
        String separator = shaping.flatten().orElseThrow();
        Predicate<String> hasFields =
                parent -> stored.stream().anyMatch(other -> Names.fold(other).startsWith(parent + separator));
        var columns = new ArrayList<>(
                flatten(new Made(column.named(name), made.value()), flat).toList());
        // With a plain underscore between them, a column user_id need not be a field of user.
        if (separator.equals("_")
                || !(column.type() instanceof TypeName.StructOf || SourceTypes.isNull(column.type()))) {
            return columns.stream();
        }
        List<Made> nulls = columns.stream()
                .filter(leaf -> SourceTypes.isNull(leaf.column().type())
                        && hasFields.test(leaf.column().name())
                        && !Names.fold(stored).contains(leaf.column().name()))
                .toList();
        columns.removeAll(nulls);
        for (String other : Names.fold(stored)) {
            if (other.startsWith(name + separator)
                    && columns.stream().noneMatch(leaf -> leaf.column().name().equals(other))) {
                Sql value = nulls.stream()
                        .filter(leaf -> other.startsWith(leaf.column().name() + separator))
                        .findFirst()
                        .map(Made::value)
                        .orElse(Sql.NULL);
                List<String> origin = Stream.concat(column.origin().stream(), Stream.of(other))
                        .toList();
                columns.add(new Made(new SourceRows.Column(other, SourceTypes.NULL, column.role(), origin), value));
            }
        }
        return columns.stream();
    }

    private static Stream<Made> flatten(Made made, FlatNames flat) {
        return made.column().type() instanceof TypeName.StructOf
                ? made.fields(name -> flat.field(made.column().name(), name)).flatMap(field -> flatten(field, flat))
                : Stream.of(made);
    }

    private SourceRows complete(SourceRows rows, Map<String, Sql> assumed) {
        List<String> filled = shaping.labels();
        List<Made> missing = assumed.entrySet().stream()
                .filter(column -> rows.find(column.getKey()).isEmpty() && !filled.contains(Names.fold(column.getKey())))
                .map(column -> new Made(
                        new SourceRows.Column(column.getKey(), SourceTypes.NULL, SourceRows.Role.DATA, List.of()),
                        column.getValue()))
                .toList();
        return missing.isEmpty() || rows.columns().isEmpty()
                ? rows
                : select(
                        rows,
                        Stream.concat(rows.columns().stream().map(Made::kept), missing.stream())
                                .toList(),
                        Input.PROBLEM);
    }

    /** A column that is added takes the place of one with its name. */
    SourceRows extend(SourceRows rows) {
        return extend(rows, shaping.added().map(OptionValues.SelectList::sql));
    }

    /** With another select list in place of {@code add_columns}. The columns that the load fills itself come last. */
    SourceRows extend(SourceRows rows, Optional<Sql> addedColumns) {
        SourceRows labelled = labelled(rows);
        if (addedColumns.isEmpty() || rows.columns().isEmpty()) {
            return labelled;
        }
        SourceRows extended = add(labelled.withUserSql(), addedColumns.get());
        List<String> labels = shaping.labels();
        return extended.with(
                extended.query(),
                extended.columns().stream()
                        .sorted(Comparator.comparing(column -> labels.contains(Names.fold(column.name()))))
                        .toList());
    }

    /** The rows with the columns that the load fills itself, which {@code add_columns} may use. */
    private SourceRows labelled(SourceRows rows) {
        var list = new ArrayList<Sql>();
        shaping.idColumn().ifPresent(name -> list.add(Sql.of("? AS ?", Sql.string(shaping.id()), free(name, rows))));
        shaping.fileColumn().ifPresent(name -> list.add(Sql.of("? AS ?", Input.FILE, free(name, rows))));
        shaping.validAt()
                .ifPresent(time -> list.add(Sql.of(
                        "? AS ?, CAST(NULL AS TIMESTAMPTZ) AS ?",
                        time,
                        free(new Identifier(VersionedWrite.FROM, 0), rows),
                        free(new Identifier(VersionedWrite.TO, 0), rows))));
        return list.isEmpty() || rows.columns().isEmpty() ? rows : add(rows, Sql.list(list));
    }

    private SourceRows add(SourceRows rows, Sql selectList) {
        List<SourceRows.Column> added =
                context.reads().describe(Sql.of("SELECT ? FROM (?)", selectList, rows.query())).stream()
                        .map(column -> SourceRows.Column.of(column).computed())
                        .toList();
        checkDistinct(added);
        var list = new ArrayList<>(List.of(selectList));
        var columns = new ArrayList<SourceRows.Column>();
        for (SourceRows.Column column : rows.columns()) {
            Optional<SourceRows.Column> replacement = Names.find(column.name(), added, SourceRows.Column::name);
            columns.add(replacement.orElse(column));
            if (replacement.isEmpty()) {
                list.add(column.sql());
            }
        }
        added.stream().filter(column -> rows.find(column.name()).isEmpty()).forEach(columns::add);
        return rows.with(Sql.of("SELECT ?, ? FROM (?)", Sql.list(list), Input.HIDDEN, rows.query()), columns);
    }

    private static Sql free(Identifier name, SourceRows rows) {
        if (rows.find(name.text())
                .filter(column -> column.role() != SourceRows.Role.OUTSIDE)
                .isPresent()) {
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "The source has a column " + name.text() + " of its own. Choose another name")
                    .at(name.offset());
        }
        return Sql.name(name.text());
    }

    private static SourceRows select(SourceRows from, List<Made> made, Sql problem) {
        List<SourceRows.Column> columns = made.stream().map(Made::column).toList();
        checkDistinct(columns);
        var list = new ArrayList<>(made.stream()
                .map(each -> Sql.of("? AS ?", each.value(), each.column().sql()))
                .toList());
        list.addAll(List.of(Input.FILE, Input.LINE, Sql.of("? AS ?", problem, Input.PROBLEM)));
        return from.with(Sql.of("SELECT ? FROM (?)", Sql.list(list), from.query()), columns);
    }

    private static void checkDistinct(List<SourceRows.Column> columns) {
        var seen = new HashMap<String, SourceRows.Column>();
        for (SourceRows.Column column : columns) {
            SourceRows.Column first = seen.putIfAbsent(Names.fold(column.name()), column);
            if (first != null) {
                String which = first.origin().isEmpty() || column.origin().isEmpty()
                        ? "Two columns of the source"
                        : "The source's %s and %s"
                                .formatted(String.join(".", first.origin()), String.join(".", column.origin()));
                throw new GrowlerException(SqlState.INVALID_NAME, which + " would both be called " + column.name());
            }
        }
    }
}
