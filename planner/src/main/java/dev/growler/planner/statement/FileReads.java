package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.FileLocator;
import dev.growler.planner.read.TableNameHints;
import dev.growler.planner.tree.PlanAnswer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the paths in a statement, and has it read local copies of the files that DuckDB cannot read in place. */
final class FileReads {
    /**
     * A place where DuckDB would open files.
     *
     * @param function the folded name of what is called, or empty for a path in the place of a table
     * @param argument what gives the paths
     */
    record Use(Span whole, String function, Span argument, List<String> paths) {
        boolean isBare() {
            return function.isEmpty();
        }
    }

    /** @param names what the user calls each copy, by its path */
    record Copies(Sql argument, Map<String, String> names) {}

    private final Statement statement;
    private final Span text;
    private final PlanContext context;

    FileReads(Statement statement, Span text, PlanContext context) {
        this.statement = statement instanceof Explain explain ? explain.statement() : statement;
        this.text = text;
        this.context = context;
    }

    void replace() {
        TableNameHints mentions = TableNameHints.of(Sql.user(text.text(), 0));
        Stream.concat(mentions.files().stream(), mentions.calls().stream())
                .map(found -> new Span(found.text(), text.offset() + found.offset()))
                .filter(found -> !isSourceOfLoad(found))
                .flatMap(this::usesIn)
                .forEach(this::replace);
    }

    private void replace(Use use) {
        try {
            Copies copies;
            if (StoreCopies.areNeededBy(use)) {
                refuseInDefinition("an object in a store. Use CREATE VIEW");
                copies = StoreCopies.make(use, context);
            } else if (use.paths().stream().anyMatch(context.files()::isPipe)) {
                refuseInDefinition("a pipe, which can be read only once. Use CREATE TEMP TABLE");
                copies = copyPipes(use.paths(), context.files());
            } else {
                return;
            }
            context.text().replace(use.argument().offset(), use.argument().end(), copies.argument());
            if (use.isBare() || TableNameHints.opensFiles(use.function())) {
                new FileNameColumn(use, text, context).rename(copies.names());
            }
        } catch (GrowlerException e) {
            throw e.at(use.argument().offset());
        }
    }

    /** DuckDB would empty a pipe while it only plans. */
    private static Copies copyPipes(List<String> paths, FileLocator reader) {
        var names = new HashMap<String, String>();
        var copies = new ArrayList<Sql>();
        for (String path : paths) {
            String copy = reader.isPipe(path) ? reader.copyOfPipe(path).toString() : path;
            names.put(copy, path);
            copies.add(Sql.string(copy));
        }
        return new Copies(paths.size() == 1 ? Sql.of(" ? ", copies.get(0)) : Sql.of("[?]", Sql.list(copies)), names);
    }

    /** COPY INTO finds its own files. */
    private boolean isSourceOfLoad(Span found) {
        return statement instanceof CopyInto copy
                && copy.source() instanceof CopyInto.Files files
                && files.paths().offset() == found.offset();
    }

    private void refuseInDefinition(String what) {
        if (statement instanceof Native && NativeCommands.outlivesStatement(new Tokens(text))) {
            throw new GrowlerException(SqlState.NOT_SUPPORTED, "A temporary view or a macro cannot name " + what);
        }
    }

    private Stream<Use> usesIn(Span found) {
        Token first = new Tokens(found).get(0);
        if (first.kind() == Token.Kind.STRING) {
            // Any other text is a table's name.
            boolean isPath = first.value().contains(".") || first.value().contains("/");
            return isPath ? Stream.of(new Use(found, "", found, List.of(first.value()))) : Stream.empty();
        }
        String function = Names.fold(first.value());
        // What another function does with a value is unknown, so one that it computes is not evaluated twice.
        Stream<Span> arguments = TableNameHints.opensFiles(function)
                ? arguments(found).stream().limit(1)
                : arguments(found).stream().filter(FileReads::isPlain);
        return arguments.map(argument -> new Use(found, function, argument, valuesOf(argument)));
    }

    private static boolean isPlain(Span argument) {
        var tokens = new Tokens(argument);
        return tokens.endsAt(1)
                && (tokens.get(0).kind() == Token.Kind.STRING || tokens.get(0).kind() == Token.Kind.PARAMETER);
    }

    private static List<Span> arguments(Span call) {
        var tokens = new Tokens(call);
        var arguments = new ArrayList<Span>();
        int last = tokens.end() - 1;
        int start = 2;
        for (int i = start; i <= last; i = i == last ? i + 1 : tokens.after(i)) {
            if (i == last || tokens.are(i, ",")) {
                if (i > start) {
                    arguments.add(tokens.span(start, i));
                }
                start = i + 1;
            }
        }
        return arguments;
    }

    /** None if it is no constant text, as a macro's parameter is not. DuckDB then tells whatever is wrong with it. */
    private List<String> valuesOf(Span paths) {
        var tokens = new Tokens(paths);
        if (tokens.endsAt(1) && tokens.get(0).kind() == Token.Kind.STRING) {
            return List.of(tokens.get(0).value());
        }
        // An error in running it would spoil DuckDB's transaction.
        if (new PlanAnswer(context.analyzer().logicalPlan(Sql.of("SELECT ?", context.sql(paths)))).isMistake()) {
            return List.of();
        }
        try {
            return context.constantList(paths);
        } catch (GrowlerException e) {
            if (e.state() == SqlState.INVALID_ARGUMENT || e.state().code().startsWith("42")) {
                return List.of();
            }
            throw e;
        }
    }
}
