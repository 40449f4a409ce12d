package dev.growler.planner;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.statement.PlanContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** Keeps {@code COPY … TO} from destroying the catalog or a table, which DuckDB takes for plain files. */
final class ExportGuard {
    private ExportGuard() {}

    static void check(Tokens tokens, PlanContext context) {
        int to = 1;
        while (!tokens.endsAt(to) && !tokens.are(to, "TO")) {
            to = tokens.after(to);
        }
        if (tokens.endsAt(to) || tokens.endsAt(to + 1)) {
            return;
        }
        int end = tokens.after(to + 1);
        Token first = tokens.get(to + 1);
        String target = first.isName() ? first.value() : context.constant(tokens.span(to + 1, end));
        if (!LocalPaths.isLocal(target)) {
            return;
        }
        var paths = new RealPaths();
        String path =
                paths.of(target.replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home"))));
        boolean empties = IntStream.range(end, tokens.end()).anyMatch(i -> tokens.are(i, "OVERWRITE"));
        for (String location : context.catalog().storedLocations()) {
            String stored = paths.of(location);
            if ((RealPaths.isAtOrInside(path, stored)
                            && Files.exists(Path.of(path))
                            && (empties || Files.isRegularFile(Path.of(path))))
                    || (empties && RealPaths.isInside(stored, path))) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "Cannot write to %s: that would overwrite files of %s. Export to another place"
                                        .formatted(target, stored))
                        .at(first.offset());
            }
        }
    }
}
