package dev.growler.executor.statement;

import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.common.Sql;
import dev.growler.executor.duck.ResourceLimits;
import dev.growler.executor.session.SessionState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.plan.Read;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a statement of DuckDB's own, and notes what it may have done to the connection. */
final class NativeCommand {
    private NativeCommand() {}

    static Result run(Read command, Attempt attempt) {
        SessionState session = attempt.session();
        try {
            Sql sql = attempt.work().open(command);
            session.duckState().note(sql);
            var tokens = new Tokens(new Span(sql.text(), 0));
            if (tokens.are(0, "SET")) {
                // A later statement's error may repeat a variable's value.
                session.hide(Secrets.valuesIn(sql.text()));
            }
            Result result = attempt.start(sql);
            session.duckState().definitions().note(sql);
            if (tokens.are(0, "RESET")
                    && Stream.of(1, 2)
                            .anyMatch(at -> Names.match(tokens.get(at).value(), "TimeZone")
                                    || tokens.are(at, "TIME", "ZONE"))) {
                // DuckDB would go back to the machine's zone.
                session.duck().run(Sql.of("SET TimeZone = 'UTC'"));
            }
            if (setsLimit(tokens)) {
                // Leaving undoes every limit, so this one is set again now that it is known to be good.
                session.leaveBudget();
                session.duck().run(sql);
            }
            return result;
        } finally {
            session.duckState().invalidate();
            session.sequences().invalidate();
        }
    }

    private static boolean setsLimit(Tokens command) {
        return Set.of("SET", "RESET", "PRAGMA").contains(command.keyword(0))
                && !command.are(1, "VARIABLE")
                && (ResourceLimits.isOne(command.get(1).value())
                        || ResourceLimits.isOne(command.get(2).value()));
    }
}
