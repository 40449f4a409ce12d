package dev.growler.planner.read;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.PlanOperator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/** Has DuckDB bind a statement, declaring tables until it misses none. So only the tables in use get loaded. */
final class Binder {
    /** A file's stand-in lacks these, and without them a name might bind to something else. */
    private static final List<Analyzer.Column> VIRTUAL_COLUMNS = List.of(
            new Analyzer.Column("filename", "VARCHAR"),
            new Analyzer.Column("file_row_number", "BIGINT"),
            new Analyzer.Column("file_index", "UBIGINT"));

    private static final Pattern VIRTUAL_COLUMN = Pattern.compile(
            VIRTUAL_COLUMNS.stream().map(Analyzer.Column::name).collect(Collectors.joining("|", "(?i)\\b(", ")\\b")));

    private final Scope scope;
    private final Analyzer analyzer;
    private final Relations relations;
    private final boolean forPruning;

    /** A plan for pruning has its filters pushed down. Any other is as DuckDB has bound it. */
    Binder(Scope scope, Analyzer analyzer, Relations relations, boolean forPruning) {
        this.forPruning = forPruning;
        this.scope = scope;
        this.analyzer = analyzer;
        this.relations = relations;
    }

    /** The statement's plan over the stand-ins, unless DuckDB cannot serialise it. */
    Optional<PlanOperator> bind(Sql statement, TableNameHints mentions) {
        return bind(statement, mentions, declareGuesses(mentions));
    }

    /** The same after {@link #declareGuesses}, which gave the other names. */
    Optional<PlanOperator> bind(Sql statement, TableNameHints mentions, List<Name> others) {
        PlanAnswer answer = askUntilComplete(statement, mentions);
        if (answer.isMistake()) {
            analyzer.check(statement);
        }
        if (packsAddress(answer)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The whole row of the table being changed cannot be used here: name its columns");
        }
        if (answer.plan().isPresent()) {
            return answer.plan();
        }
        if (analyzer.hasDefinitions()) {
            // DuckDB may have given up before it looked inside these, which can be temporary views.
            others.forEach(name -> declareBehind(Sql.of("FROM ?", Sql.name(name.parts()))));
        }
        return (forPruning && relations.all().isEmpty())
                        || mentions.files().isEmpty()
                        || VIRTUAL_COLUMN.matcher(statement.text()).find()
                ? Optional.empty()
                : new PlanAnswer(plan(withFileStandIns(statement, mentions.files(), List.of()))).plan();
    }

    /** For a statement that {@link #bind} gave no plan. This one serves only to find DuckDB's faults, so a star may give too much in it. */
    void checkFaults(Sql statement, TableNameHints mentions) {
        List<TableNameHints> all = Stream.concat(
                        Stream.of(mentions), relations.viewQueries().stream().map(TableNameHints::of))
                .toList();
        if (all.stream().anyMatch(hints -> !hints.files().isEmpty())
                && (analyzer.hasDefinitions() || all.stream().anyMatch(hints -> hints.isRisky() || hints.equates()))) {
            relations.withViewQueries((body, query) -> withEveryColumn(query), () -> plan(withEveryColumn(statement)));
        }
    }

    private Sql withEveryColumn(Sql query) {
        return withFileStandIns(
                query,
                TableNameHints.of(query).files(),
                VIRTUAL_COLUMN.matcher(query.text()).find() ? VIRTUAL_COLUMNS : List.of());
    }

    boolean findsMistake(Sql statement, TableNameHints mentions) {
        declareGuesses(mentions);
        return askUntilComplete(statement, mentions).isMistake();
    }

    /** Declares the tables and views that a statement seems to name, and gives the other names. */
    List<Name> declareGuesses(TableNameHints mentions) {
        return mentions.tables().stream().filter(name -> !declareGuess(name)).toList();
    }

    private String plan(Sql statement) {
        return forPruning ? analyzer.logicalPlan(statement) : analyzer.boundPlan(statement);
    }

    private boolean declareGuess(Name name) {
        Optional<Named> table = scope.find(name.parts());
        if (table.isPresent() && relations.isDeclared(table.get())) {
            return !relations.declare(table.get());
        }
        try {
            return table.isPresent() && relations.declare(table.get());
        } catch (RuntimeException e) {
            if (table.orElse(null) instanceof Named.StoredView) {
                // Binding its query may have spoilt DuckDB's transaction.
                throw e;
            }
            // It may be a column's name. If the binder does miss the table, loading it fails again.
            return false;
        }
    }

    private PlanAnswer askUntilComplete(Sql statement, TableNameHints mentions) {
        while (true) {
            PlanAnswer answer = new PlanAnswer(plan(statement));
            if (answer.plan().isEmpty() && relations.checkViews()) {
                continue;
            }
            if (answer.missingTable().isEmpty()) {
                return answer;
            }
            String missing = answer.missingTable().get();
            Optional<Name> written = mentions.tables().stream()
                    .filter(name -> Names.match(name.last(), missing) || Names.match(name.toString(), missing))
                    .filter(name -> scope.find(name.parts())
                            .filter(relations::isDeclared)
                            .isEmpty())
                    .findFirst();
            if (written.isPresent()) {
                declareWritten(written.get(), statement);
            } else if (!declareAllNamed(missing)) {
                throw scope.unknownTable(List.of(missing));
            }
        }
    }

    private void declareWritten(Name name, Sql statement) {
        try {
            relations.declare(scope.find(name.parts()).orElseThrow(() -> scope.unknownTable(name.parts())));
        } catch (GrowlerException e) {
            throw statement
                    .culprit(name.offset())
                    .map(culprit -> e.at(culprit.offset()))
                    .orElse(e);
        }
    }

    private void declareBehind(Sql query) {
        Optional<String> missing;
        do {
            missing = new PlanAnswer(plan(query)).missingTable();
        } while (missing.isPresent() && declareAllNamed(missing.get()));
    }

    /** For a name inside a macro or a view, of which DuckDB may report only the last part. */
    private boolean declareAllNamed(String name) {
        String last = name.substring(name.lastIndexOf('.') + 1);
        var candidates = new ArrayList<>(List.of(List.of(name.split("\\.", -1))));
        for (Namespace schema : scope.catalog().schemasBelow(Namespace.empty())) {
            for (String table : List.of(name, last)) {
                candidates.add(Stream.concat(Arrays.stream(schema.levels()), Stream.of(table))
                        .toList());
            }
        }
        boolean declared = false;
        for (List<String> candidate : candidates) {
            declared |= scope.find(candidate).map(relations::declare).orElse(false);
        }
        return declared;
    }

    /** Scans of plain files cannot be serialised, and would cost the tables beside them their pruning. */
    private Sql withFileStandIns(Sql statement, List<Span> files, List<Analyzer.Column> extra) {
        if (files.isEmpty() || analyzer.parser().outline(statement).isImport()) {
            return statement;
        }
        var parts = new ArrayList<Sql>();
        int at = 0;
        for (Span file : files) {
            Sql scan = Sql.of("FROM ?", statement.slice(file.offset(), file.end()));
            if (file.offset() < at
                    || !new PlanAnswer(plan(Sql.of("DESCRIBE ?", scan))).plan().isPresent()) {
                continue;
            }
            parts.add(statement.slice(at, file.offset()));
            var columns = new ArrayList<>(analyzer.describe(Read.of(scan)));
            columns.addAll(extra.stream()
                    .filter(column -> Names.find(column.name(), columns, Analyzer.Column::name)
                            .isEmpty())
                    .toList());
            parts.add(Sql.of("(?)", Relation.standIn(columns, "file")));
            at = file.end();
        }
        parts.add(statement.slice(at, statement.text().length()));
        return Sql.join("", parts);
    }

    /** Whether a row has been made into a struct along with its hidden columns. */
    private static boolean packsAddress(PlanAnswer answer) {
        return answer.planWithType("STRUCT").stream()
                .flatMap(plan -> plan.all(BoundType.class))
                .flatMap(type -> type.fields().stream())
                .anyMatch(field -> field.name().equals(RowAddress.POSITION_NAME));
    }
}
