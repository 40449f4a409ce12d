package dev.growler.executor.confine;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Expansion;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.read.TableNameHints;
import dev.growler.planner.tree.TableRef;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refuses what a statement must not reach, even through a macro, a temporary view or {@code query()}. */
final class IndirectReads {
    /** It runs a statement that arrives as data, and so cannot be checked beforehand. */
    private static final String EXECUTOR = "json_execute_serialized_sql";

    /** A name, or the last part of one, that DuckDB may take for a file's. */
    private static final Pattern FILE_NAME = Pattern.compile("(?s)(.*\\.)?(csv|tsv|json|jsonl|ndjson|parquet)(\\..*)?");

    private final Duck duck;
    private final Definitions definitions;
    private final Predicate<String> isPipe;

    IndirectReads(Duck duck, Definitions definitions, Predicate<String> isPipe) {
        this.duck = duck;
        this.definitions = definitions;
        this.isPipe = isPipe;
    }

    void check(Sql statement) {
        Set<String> names = Lexer.tokens(new Span(statement.text(), 0)).stream()
                .filter(Token::isName)
                .map(token -> Names.fold(token.value()))
                .collect(Collectors.toSet());
        if (names.stream().noneMatch(this::leadsFurther) && !namesPipe(statement, names)) {
            return;
        }
        var tree = new Expansion(statement, definitions, duck);
        if (!tree.isParsed() && names.contains(EXECUTOR)) {
            throw executorRefusal();
        }
        tree.root().all(TableRef.class).forEach(table -> check(table, tree));
    }

    private boolean leadsFurther(String name) {
        return name.equals(EXECUTOR) || Expansion.INDIRECT.contains(name) || definitions.hasBody(name);
    }

    private boolean namesPipe(Sql statement, Set<String> names) {
        return names.stream().anyMatch(FILE_NAME.asMatchPredicate())
                && TableNameHints.of(statement).tables().stream()
                        .anyMatch(table -> isPipe.test(String.join(".", table.parts())));
    }

    private void check(TableRef table, Expansion tree) {
        if (table.is(TableRef.Kind.TABLE_FUNCTION)) {
            String function = table.call().function();
            if (function.equals(EXECUTOR)) {
                throw executorRefusal();
            } else if (TableNameHints.opensFiles(function)) {
                refusePipes(tree.firstArgument(table.call()));
            }
        } else if (table.is(TableRef.Kind.BASE_TABLE)) {
            String path = String.join(".", table.name());
            refusePipes(path.contains(".") ? List.of(path) : List.of());
        }
    }

    /** The planner has put a copy in the place of each pipe that it could. DuckDB would empty another while it only plans. */
    private void refusePipes(List<String> paths) {
        paths.stream().filter(isPipe).findFirst().ifPresent(pipe -> {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "A macro, a temporary view, query() or a table's name cannot name a pipe. Read '%s' in the statement itself, as a text or with a function such as read_csv"
                            .formatted(pipe));
        });
    }

    private static GrowlerException executorRefusal() {
        return new GrowlerException(SqlState.NOT_SUPPORTED, EXECUTOR + " is not supported: run the SQL itself");
    }
}
