package dev.growler.executor.duck;

import dev.growler.common.ClockWords;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.ExplainedOperator;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.TreeNode;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What DuckDB can tell of a statement's plan. Few statements are worth a close look, so each view of it is made on demand. */
final class InspectedPlan {
    private final Sql statement;
    private final PlanAnswer answer;
    private final Definitions definitions;
    private final Duck duck;

    private @Nullable PlanAnswer unoptimized;
    private @Nullable ExplainedOperator explained;
    private @Nullable Expansion expansion;
    private @Nullable Set<String> words;

    /** The answer is DuckDB's to a request for the statement's logical plan. */
    InspectedPlan(Sql statement, PlanAnswer answer, Definitions definitions, Duck duck) {
        this.statement = statement;
        this.answer = answer;
        this.definitions = definitions;
        this.duck = duck;
    }

    Sql statement() {
        return statement;
    }

    Duck duck() {
        return duck;
    }

    /** False if it surely calls none of {@link Volatility#GENERATORS}. */
    boolean mayDraw() {
        return (isOpaque() || answer.mentions(Volatility.GENERATORS))
                && (mentions(Volatility.GENERATORS) || mentions(Expansion.INDIRECT));
    }

    Expansion expansion() {
        if (expansion == null) {
            expansion = new Expansion(statement, definitions, duck);
        }
        return expansion;
    }

    PlanAnswer answer() {
        return answer;
    }

    /** Whether the logical plan has a node that passes the test. It is looked at only if its text has one of the words. */
    <T extends TreeNode> boolean has(Set<String> words, Class<T> view, Predicate<T> test) {
        return answer.planWith(words).filter(plan -> plan.has(view, test)).isPresent();
    }

    boolean isOpaque() {
        return answer.isOpaque();
    }

    /** The root of EXPLAIN's tree. It binds the statement's files again. */
    ExplainedOperator explained() {
        if (explained == null) {
            String json = duck.query(Sql.of("EXPLAIN (FORMAT JSON) ?", statement), row -> row.getString(2))
                    .get(0);
            explained = ExplainedOperator.parse(json);
        }
        return explained;
    }

    /** The answer to a request for the plan as it is bound. */
    PlanAnswer unoptimized() {
        if (unoptimized == null) {
            unoptimized = new PlanAnswer(duck.value(PlanAnswer.request(statement, false)));
        }
        return unoptimized;
    }

    /** Whether the statement may have a constant with words that a cast would misread. */
    boolean mayHaveClockWords() {
        return ClockWords.mayComeOf(statement.text());
    }

    /** What EXPLAIN says of that plan. */
    String unoptimizedText() {
        String usual = duck.value(Sql.of("SELECT current_setting('explain_output')"));
        duck.run(Sql.of("SET explain_output = 'all'"));
        try {
            return duck.query(Sql.of("EXPLAIN (FORMAT JSON) ?", statement), row -> row.getString(2))
                    .get(0);
        } finally {
            duck.finish(Sql.of("SET explain_output = ?", Sql.string(usual)));
        }
    }

    /** The values of the statement's own string constants. */
    Stream<String> texts() {
        return Lexer.tokens(new Span(statement.text(), 0)).stream()
                .filter(token -> token.kind() == Token.Kind.STRING)
                .map(Token::value);
    }

    /** Whether one of these lower-case words is in the statement or in one of the user's definitions. */
    boolean mentions(Set<String> wanted) {
        if (words == null) {
            words = Stream.concat(Stream.of(statement), definitions.all().values().stream())
                    .flatMap(sql -> Lexer.tokens(new Span(sql.text(), 0)).stream())
                    .filter(Token::isName)
                    .map(token -> Names.fold(token.value()))
                    .collect(Collectors.toSet());
        }
        return !Collections.disjoint(words, wanted);
    }
}
