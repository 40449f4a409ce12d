package dev.growler.ingest.load;

import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Columns;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.types.Conversion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A source's rows in a table's types, each with what is wrong with it, if anything. The columns are the table's
 * {@link WriteLayout#slots}, {@link #DELETES}, one for each term of {@code dedup_sort}, the hidden ones of an {@link Input},
 * and {@link #TEXT}.
 */
final class CheckedRows {
    static final Sql DELETES = Sql.name(RowAddress.HIDDEN + "_deletes");
    /** A bad row as JSON. */
    static final Sql TEXT = Sql.name(RowAddress.HIDDEN + "_text");

    /** The problem that a row has if its key is not stored. The column is there if {@link #dependsOnStored}. */
    static final Sql IF_NEW = Sql.name(RowAddress.HIDDEN + "_if_new");

    private static final int SHOWN_CHARS = 200;

    private final SourceRows source;
    private final Schema schema;
    private final TableRules rules;
    private final LoadOptions options;
    private final List<Types.NestedField> key;

    /** Only the columns of data that the table has are stored. */
    CheckedRows(SourceRows source, TableRules rules, List<Types.NestedField> key, LoadOptions options) {
        this.source = source;
        this.schema = rules.schema();
        this.rules = rules;
        this.key = key;
        this.options = options;
    }

    static Sql rank(int term) {
        return Sql.name(RowAddress.HIDDEN + "_rank" + term);
    }

    /** Passes the good rows of a query that has the hidden columns of an {@link Input}, and fails on a bad one. */
    static Sql failOnProblem(Sql rows, LoadOptions options, String advice) {
        boolean isBatch = options.topics().isPresent();
        Sql value = Sql.of("?.value", Input.PROBLEM);
        Sql shown = Sql.of(
                "'''' || left(?, ?) || if(length(?) > ?, '...', '') || ''''",
                value,
                Sql.number(SHOWN_CHARS),
                value,
                Sql.number(SHOWN_CHARS));
        Sql message = Sql.of(
                "concat('Cannot load ', concat_ws(', ', coalesce(?, 'a row of the query'), ? || ?, 'column ' || ?.name, if(?.name IS NULL, 'text ', 'value ') || ?), ': ', ?.reason, ?)",
                Input.FILE,
                Sql.string(isBatch ? "offset " : "line "),
                Input.LINE,
                Input.PROBLEM,
                Input.PROBLEM,
                shown,
                Input.PROBLEM,
                Sql.string((isBatch ? ". Its batch was not loaded" : ". Nothing was loaded") + advice));
        return Sql.of(
                "FROM (?) WHERE CASE WHEN ? IS NULL THEN true ELSE ? END",
                rows,
                Input.PROBLEM,
                RaisedError.raise(SqlState.INVALID_DATA, 0, message));
    }

    Optional<SourceRows.Column> sourceOf(Types.NestedField column) {
        return source.find(column.name()).filter(given -> given.role() != SourceRows.Role.OUTSIDE);
    }

    /** True in the rows of the files that lack a column. Empty if none does. */
    Optional<Sql> lacks(Types.NestedField column) {
        Optional<SourceRows.Column> given = sourceOf(column);
        if (given.isEmpty()) {
            return Optional.of(Sql.TRUE);
        }
        // The fields of a flattened value come and go with it.
        List<String> path = given.get().origin().stream()
                .limit(options.shaping().envelope().size() + 1L)
                .toList();
        List<String> files = path.isEmpty() ? List.of() : source.gaps().filesWithout(path);
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of("(? IN (?))", Input.FILE, Sql.list(files, Sql::string)));
    }

    /** The columns of {@code dedup_sort}, each in the table's type if it is stored, and else in the source's. */
    List<RunMatch.Term> order(LoadContext context) {
        var terms = new ArrayList<RunMatch.Term>();
        for (LoadOptions.Rank rank : options.merging().order()) {
            Optional<Types.NestedField> stored = storedAs(rank.column());
            terms.add(new RunMatch.Term(
                    new KeyRun.Column(
                            rank.column().text(),
                            stored.stream().mapToInt(Types.NestedField::fieldId).findAny()),
                    stored.map(Types.NestedField::type).orElseGet(() -> unstoredType(rank.column(), context)),
                    rank(terms.size())));
        }
        return terms;
    }

    /** The table's column of this name, if the load gives it values. */
    Optional<Types.NestedField> storedAs(Identifier name) {
        return Columns.find(schema.asStruct(), name.text())
                .filter(column -> sourceOf(column).isPresent());
    }

    /** Whether some rows are good only as updates. */
    boolean dependsOnStored() {
        return !ifNew().isEmpty();
    }

    Sql query() {
        List<Sql> slots = WriteLayout.slots(schema);
        var list = new ArrayList<Sql>();
        var misfits = new ArrayList<Sql>();
        var violations = new ArrayList<Sql>();
        for (int i = 0; i < slots.size(); i++) {
            Types.NestedField column = schema.columns().get(i);
            Optional<SourceRows.Column> given = sourceOf(column);
            Conversion conversion = given.map(
                            from -> Conversion.of(from.sql(), from.type(), column.type(), column.name()))
                    .orElseGet(() -> new Conversion(rules.defaultOf(column), List.of()));
            Optional<Sql> defaulted =
                    given.isPresent() && rules.defaultText(column).isPresent() ? lacks(column) : Optional.empty();
            list.add(Sql.of(
                    "? AS ?",
                    defaulted
                            .map(test -> Sql.of(
                                    "CASE WHEN ? THEN ? ELSE ? END", test, rules.defaultOf(column), conversion.value()))
                            .orElse(conversion.value()),
                    slots.get(i)));
            conversion
                    .flaws()
                    .forEach(flaw -> misfits.add(
                            arm(flaw.test(), column, given.orElseThrow().sql(), flaw.reason())));
            violations.addAll(violations(column, slots.get(i)));
        }
        list.addAll(List.of(Input.FILE, Input.LINE, Sql.of("? AS ?", firstProblem(misfits), Input.PROBLEM)));
        var unstored = new ArrayList<Sql>();
        list.add(Sql.of("? AS ?", options.rejecting().isPresent() ? source.struct() : Sql.NULL, TEXT));
        UnaryOperator<Sql> carried = value -> {
            unstored.add(Sql.name(RowAddress.HIDDEN + "_control" + unstored.size()));
            list.add(Sql.of("? AS ?", value, unstored.get(unstored.size() - 1)));
            return unstored.get(unstored.size() - 1);
        };
        var outer = new ArrayList<>(slots);
        outer.add(Sql.of(
                "? AS ?",
                options.merging()
                        .hardDelete()
                        .map(flag -> deletes(flag, carried))
                        .orElse(Sql.FALSE),
                DELETES));
        List<LoadOptions.Rank> order = options.merging().order();
        IntStream.range(0, order.size())
                .forEach(i -> outer.add(Sql.of("? AS ?", control(order.get(i).column(), carried), rank(i))));
        Sql converted = Sql.of(
                "SELECT ?, ? FROM (SELECT ? FROM (?))",
                Sql.list(outer),
                Sql.list(List.of(Input.HIDDEN, TEXT)),
                Sql.list(list),
                source.query());
        rules.enforcedChecks()
                .forEach(check ->
                        violations.add(checkArm(check, Sql.of("NOT ? AND NOT ?", DELETES, keepsAny(check.columns())))));
        Sql judged = Sql.of(
                "SELECT * REPLACE (? AS ?) FROM (?)",
                firstProblem(violations),
                Input.PROBLEM,
                withGenerated(converted));
        Sql suspect = Input.PROBLEM;
        if (dependsOnStored()) {
            judged = Sql.of("SELECT *, CASE ? END AS ? FROM (?)", Sql.join(" ", ifNew()), IF_NEW, judged);
            suspect = Sql.of("coalesce(?, ?)", Input.PROBLEM, IF_NEW);
        }
        return Sql.of(
                "SELECT * REPLACE (CASE WHEN ? IS NOT NULL THEN CAST(to_json(?) AS VARCHAR) END AS ?) FROM (?)",
                suspect,
                TEXT,
                TEXT,
                judged);
    }

    /** True in the rows of an upsert that may take the value of one of these fields, in part, from the stored row. */
    private Sql keepsAny(Collection<Integer> fields) {
        List<Sql> tests = rules.sourcesOf(fields).stream()
                .filter(column -> rules.generation(column).isEmpty())
                .flatMap(column -> kept(column).stream())
                .toList();
        return tests.isEmpty() ? Sql.FALSE : Sql.of("(?)", Sql.join(" OR ", tests));
    }

    /** The WHEN that gives the problem of a row which meets the condition, and violates the CHECK. */
    Sql checkArm(Constraint check, Sql condition) {
        RowRules.Failure failure = RowRules.ofCheck(check, rules, WriteLayout.slotOf(schema));
        return Sql.of("WHEN ? AND ? THEN ?", condition, failure.test(), problem(check, failure.message()));
    }

    /** The problem of a row that violates a constraint. It shows the first of the constraint's columns. */
    Sql problem(Constraint constraint, Sql reason) {
        Types.NestedField shown = constraint.columns().isEmpty()
                ? schema.columns().get(0)
                : FieldPaths.of(schema.asStruct(), constraint.columns().get(0)).get(0);
        return Conversion.problem(
                Sql.string(shown.name()),
                Sql.of("CAST(? AS VARCHAR)", WriteLayout.slotOf(schema).apply(shown)),
                reason);
    }

    /** The rows with their generated columns. The source may have those too, as an export does, but only with the same values. */
    private Sql withGenerated(Sql rows) {
        Function<Types.NestedField, Sql> slot = WriteLayout.slotOf(schema);
        Sql generated = rows;
        for (Types.NestedField column : rules.generatedColumns()) {
            Sql value = slot.apply(column);
            Sql computed = Sql.name(RowAddress.HIDDEN + "_computed");
            Sql differs = Sql.of(
                    "NOT ? AND NOT ? AND ? IS NOT NULL AND ? IS DISTINCT FROM ?",
                    DELETES,
                    keepsAny(List.of(column.fieldId())),
                    value,
                    value,
                    computed);
            generated = Sql.of(
                    "SELECT * EXCLUDE (?) REPLACE (? AS ?, ? AS ?) FROM (SELECT *, CASE WHEN ? IS NULL THEN ? END AS ? FROM (?))",
                    computed,
                    computed,
                    value,
                    firstProblem(List.of(arm(
                            differs,
                            column,
                            value,
                            "the column is generated, and its expression gives another value"))),
                    Input.PROBLEM,
                    Input.PROBLEM,
                    rules.computed(column, slot),
                    computed,
                    generated);
        }
        return generated;
    }

    /** A row that deletes needs only its key, and one that is upserted may find the rest stored. */
    private List<Sql> violations(Types.NestedField column, Sql slot) {
        var arms = new ArrayList<Sql>();
        if (key.contains(column)) {
            arms.add(arm(Sql.of("? IS NULL", slot), column, slot, "it is NULL, and part of the key"));
        }
        // An identity column is filled in later.
        RowRules.violations(
                        rules.identity(column).isPresent() ? column.asOptional() : column, slot, rules::declaredType)
                .forEach(violation -> arms.add(arm(
                        Sql.of("NOT ? AND NOT ? AND ?", DELETES, keepsAny(List.of(column.fieldId())), violation.test()),
                        column,
                        slot,
                        "%s cannot be stored in %s: %s"
                                .formatted(violation.value(), violation.field(), violation.reason()))));
        return arms;
    }

    private List<Sql> ifNew() {
        return schema.columns().stream()
                .filter(column -> column.isRequired()
                        && rules.defaultText(column).isEmpty()
                        && rules.generationClause(column).isEmpty()
                        && !key.contains(column))
                .flatMap(column -> kept(column)
                        .map(test -> arm(
                                Sql.of("NOT ? AND ?", DELETES, test),
                                column,
                                Sql.NULL,
                                "its key is new, and the source lacks this NOT NULL column"))
                        .stream())
                .toList();
    }

    private Optional<Sql> kept(Types.NestedField column) {
        return options.mode().updates() ? lacks(column) : Optional.empty();
    }

    /** A batch without deletions may not have the flag at all. */
    private Sql deletes(Identifier flag, UnaryOperator<Sql> carried) {
        Optional<Types.NestedField> stored = Columns.find(schema.asStruct(), flag.text());
        if (source.find(flag.text()).isEmpty() && stored.isPresent()) {
            return Sql.FALSE;
        }
        Sql value = control(flag, carried);
        boolean isBoolean = stored.map(column -> column.type().typeId() == Type.TypeID.BOOLEAN)
                        .orElse(false)
                || source.find(flag.text())
                        .filter(column -> SourceTypes.kind(column.type()).equals("BOOLEAN"))
                        .isPresent();
        return isBoolean
                ? Sql.of("CAST(? AS BOOLEAN) IS TRUE", value)
                : Sql.of(
                        "CASE WHEN TRY_CAST(trim(CAST(? AS VARCHAR)) AS BOOLEAN) IS FALSE THEN ? ELSE ? IS NOT NULL END",
                        value,
                        RaisedError.raise(
                                SqlState.TYPE_MISMATCH,
                                flag.offset(),
                                Sql.of(
                                        "concat(?, ?, ?)",
                                        Sql.string(
                                                "The column " + flag.text() + " is not boolean, so even its value '"),
                                        value,
                                        Sql.string("' would delete a row. Make it boolean with add_columns"))),
                        value);
    }

    /** A column that steers the merge counts in the table's type, if it is stored. */
    private Sql control(Identifier name, UnaryOperator<Sql> carried) {
        if (source.columns().isEmpty()) {
            return Sql.NULL;
        }
        SourceRows.Column given = source.column(name);
        return storedAs(name)
                .map(column -> WriteLayout.slots(schema).get(schema.columns().indexOf(column)))
                .orElseGet(() -> carried.apply(given.sql()));
    }

    /** An ENUM would be remembered as text, which has another order. */
    private Type unstoredType(Identifier name, LoadContext context) {
        TypeName type = source.column(name).type();
        if (type instanceof TypeName.Simple simple
                && !SourceTypes.isNull(simple)
                && (simple.name().equals("ENUM")
                        || SourceTypes.primitive(simple).isEmpty())) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot remember the order of %s for later loads, as its type is %s. Make it a number with add_columns"
                                    .formatted(name.text(), simple.name()))
                    .at(name.offset());
        }
        return SourceTypes.typeOf(name.text(), type, context);
    }

    private static Sql arm(Sql test, Types.NestedField column, Sql value, String reason) {
        return Sql.of(
                "WHEN ? THEN ?",
                test,
                Conversion.problem(Sql.string(column.name()), Sql.of("CAST(? AS VARCHAR)", value), Sql.string(reason)));
    }

    private static Sql firstProblem(List<Sql> arms) {
        return arms.isEmpty()
                ? Input.PROBLEM
                : Sql.of("CASE WHEN ? IS NOT NULL THEN ? ? END", Input.PROBLEM, Input.PROBLEM, Sql.join(" ", arms));
    }
}
