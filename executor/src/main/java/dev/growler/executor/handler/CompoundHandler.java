package dev.growler.executor.handler;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.parser.ast.Compound;
import dev.growler.parser.ast.DropTable;
import dev.growler.parser.ast.DropView;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.Truncate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The handler of a statement that stands for several. Each is planned once those before it have run. */
record CompoundHandler(Compound statement, List<Handler> steps) implements Handler {
    @Override
    public String tag() {
        return steps.get(steps.size() - 1).tag();
    }

    @Override
    public Operation plan(Attempt attempt) {
        statement.steps().stream()
                .flatMap(step -> Stream.ofNullable(subject(step)))
                .filter(attempt.session()::isTemporary)
                .findFirst()
                .ifPresent(name -> {
                    throw new GrowlerException(
                                    SqlState.NOT_SUPPORTED, name + " is temporary, and so needs a statement of its own")
                            .at(name.offset());
                });
        return Operation.described(
                () -> {
                    Result result = Result.DONE;
                    for (Handler step : steps) {
                        result = result.then(step.plan(attempt).run());
                    }
                    return result;
                },
                List.of(),
                () -> List.of("Run %d steps, and commit them together".formatted(steps.size())));
    }

    private static @Nullable Name subject(Statement step) {
        return step instanceof DropTable table
                ? table.name()
                : step instanceof DropView view
                        ? view.name()
                        : step instanceof Truncate truncate ? truncate.table() : null;
    }
}
