package dev.growler.planner;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.tree.DuckParser;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Plans DuckDB's COPY, whose target may be an address in an object store. */
final class ExportPlanner {
    private static final Set<String> JOINING = Set.of("append", "overwrite_or_ignore");
    private static final Set<String> ONLY_LOCAL = Set.of("overwrite", "return_files", "return_stats");

    private ExportPlanner() {}

    /** A computed path is worked out once, so that the file that is written is the one that was checked. */
    static Plan plan(Tokens tokens, PlanContext context) {
        int to = 1;
        while (!tokens.endsAt(to) && !tokens.are(to, "TO")) {
            to = tokens.after(to);
        }
        int path = to + 1;
        Token.Kind kind = tokens.get(path).kind();
        boolean isAddress = kind == Token.Kind.STRING
                && !LocalPaths.isLocal(tokens.get(path).value());
        if (!tokens.are(path, "(") && kind != Token.Kind.PARAMETER && !isAddress) {
            return run(context.sql(tokens.span(0, tokens.end())), context, copy -> copy);
        }
        int options = tokens.after(path);
        Function<String, Sql> copyTo = place -> Sql.of(
                "? ? ?",
                context.sql(tokens.span(0, path)),
                Sql.string(place),
                tokens.endsAt(options) ? Sql.EMPTY : context.sql(tokens.span(options, tokens.end())));
        String target = context.constant(tokens.span(path, options));
        if (LocalPaths.isLocal(target)) {
            return run(copyTo.apply(target), context, copy -> copy);
        }
        String address = target.replaceFirst("/+$", "");
        // The name's extension tells DuckDB the format and the compression.
        Path local = context.files()
                .newFolder()
                .resolve("export-"
                        + address.substring(address.lastIndexOf('/') + 1).replaceAll("[^\\w.]", "_"));
        Sql sql = copyTo.apply(local.toString());
        Set<String> given = flagsOf(sql, context);
        given.stream().filter(ONLY_LOCAL::contains).findFirst().ifPresent(option -> {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "An export to a store does not take %s. It deletes nothing there, and gives only a count"
                                    .formatted(option.toUpperCase(Locale.ROOT)))
                    .at(tokens.get(path).offset());
        });
        return run(sql, context, copy -> new Plan.Export(copy, local, address, !Collections.disjoint(given, JOINING)));
    }

    private static Plan run(Sql sql, PlanContext context, Function<Plan.Command, Plan> plan) {
        Read read = context.reads().plan(sql);
        if (context.settings().dryRun()) {
            context.analyzer().check(sql);
            return Plan.Edit.skipped("Dry run: COPY wrote no file");
        }
        return plan.apply(new Plan.Command(read));
    }

    /** The names of the options that are given, and not as false. */
    private static Set<String> flagsOf(Sql copy, PlanContext context) {
        DuckParser parser = context.analyzer().parser();
        return parser.exportOptions(parser.outline(copy)).entrySet().stream()
                .filter(option -> !JOINING.contains(option.getKey())
                        || !Set.of("false", "f", "0")
                                .contains(Names.fold(option.getValue().get())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
