package dev.growler.shell.interactive;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.shell.format.OutputFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/**
 * A command of the shell itself. It is one line that starts with a dot, and needs no semicolon.
 *
 * @param parameter how the help names the argument: in brackets if it may be left out, and empty if there is none
 */
record DotCommand(List<String> names, String parameter, String description, Action action) {
    interface Action {
        void run(InteractiveShell shell, String argument) throws SQLException, IOException;
    }

    /** What people type first, without a dot or a semicolon. */
    private static final Map<String, String> BARE = Map.of(
            "help", ".help", "exit", ".exit", "quit", ".quit", "\\q", ".quit", "\\?", ".help", "\\dt", ".tables");

    private static final List<DotCommand> ALL = List.of(
            new DotCommand(
                    List.of(".help"),
                    "[STATEMENT]",
                    "Show this list, or a statement's syntax, as in .help merge",
                    (shell, words) -> shell.say(words.isEmpty() ? help() : StatementHelp.about(words))),
            new DotCommand(
                    List.of(".tables"),
                    "[PATTERN]",
                    "List the tables, or those whose names hold this",
                    DotCommand::tables),
            new DotCommand(
                    List.of(".schema"),
                    "[TABLE]",
                    "Show how a table, or each of this schema, is defined",
                    (shell, table) -> shell.reports().definitions(table)),
            new DotCommand(
                    List.of(".snapshots"),
                    "TABLE",
                    "Draw a table's snapshots",
                    (shell, table) -> shell.reports().snapshots(table)),
            new DotCommand(
                    List.of(".partitions"),
                    "TABLE",
                    "Draw the sizes of its partitions",
                    (shell, table) -> shell.reports().partitions(table)),
            new DotCommand(
                    List.of(".health"),
                    "",
                    "Draw the state of all tables, with advice",
                    (shell, none) -> shell.reports().health()),
            new DotCommand(
                    List.of(".lineage"),
                    "",
                    "Draw the materialized views, and which are stale",
                    (shell, none) -> shell.reports().lineage()),
            new DotCommand(List.of(".mode"), "FORMAT", "Use " + OutputFormat.names(), DotCommand::mode),
            new DotCommand(
                    List.of(".maxrows"), "N", "Show at most so many rows of a table; 0 shows all", DotCommand::maxRows),
            new DotCommand(List.of(".timer"), "on|off", "Show how long each entry takes", DotCommand::timer),
            new DotCommand(List.of(".read"), "FILE", "Run a script", (shell, file) -> shell.read(path(file))),
            new DotCommand(
                    List.of(".output"),
                    "[FILE]",
                    "Send results to a file, or to the screen again",
                    (shell, file) -> shell.redirect(file.isEmpty() ? Optional.empty() : Optional.of(path(file)))),
            new DotCommand(
                    List.of(".quit", ".exit"), "", "Leave the shell (also Ctrl-D)", (shell, none) -> shell.leave()));

    static boolean isCommand(String entry) {
        return entry.stripLeading().startsWith(".") || BARE.containsKey(Names.fold(bare(entry)));
    }

    static List<String> allNames() {
        return ALL.stream().flatMap(command -> command.names().stream()).toList();
    }

    static Optional<DotCommand> named(String name) {
        return ALL.stream()
                .filter(command -> command.names().contains(BARE.getOrDefault(Names.fold(name), name)))
                .findFirst();
    }

    static void run(String entry, InteractiveShell shell) throws SQLException, IOException {
        String[] words = bare(entry).split("\\s+", 2);
        String argument = words.length == 2 ? words[1] : "";
        DotCommand command = named(words[0]).orElse(null);
        if (command == null) {
            String hint = Names.suggestion(words[0], allNames());
            shell.say("Unknown command " + words[0] + (hint.isEmpty() ? "; .help lists the commands." : hint));
        } else if (argument.isEmpty() == command.parameter().isEmpty()
                || command.parameter().startsWith("[")) {
            command.action().run(shell, argument);
        } else {
            shell.say("Usage: " + command.synopsis());
        }
    }

    private static String bare(String entry) {
        return entry.strip().replaceFirst("\\s*;$", "");
    }

    private static String unquoted(String argument) {
        return argument.replaceFirst("^(['\"])(.*)\\1$", "$2");
    }

    private static Path path(String argument) {
        return Path.of(
                unquoted(argument).replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home"))));
    }

    private String synopsis() {
        return (String.join(", ", names) + " " + parameter).strip();
    }

    private static void tables(InteractiveShell shell, String pattern) {
        shell.run(Sql.of(
                        "SELECT table_schema AS schema, table_name AS name, lower(replace(table_type, 'BASE ', '')) AS type"
                                + " FROM information_schema.tables WHERE table_schema || '.' || table_name ILIKE ? ORDER BY ALL ASC",
                        Sql.string("%" + unquoted(pattern) + "%"))
                .text());
    }

    private static void mode(InteractiveShell shell, String name) {
        OutputFormat.named(name)
                .ifPresentOrElse(
                        shell::setFormat,
                        () -> shell.say("Unknown format " + name + "; use one of " + OutputFormat.names() + "."));
    }

    private static void maxRows(InteractiveShell shell, String count) {
        if (count.matches("\\d{1,18}")) {
            shell.setMaxRows(Long.parseLong(count));
        } else {
            shell.say("Usage: .maxrows N");
        }
    }

    private static void timer(InteractiveShell shell, String state) {
        switch (state) {
            case "on" -> shell.setTimed(true);
            case "off" -> shell.setTimed(false);
            default -> shell.say("Usage: .timer on|off");
        }
    }

    private static String help() {
        return ALL.stream()
                        .map(command -> "%-18s %s\n".formatted(command.synopsis(), command.description()))
                        .collect(Collectors.joining())
                + "\nA statement ends with a semicolon, and may take several lines. Tab completes.\n"
                + "Ctrl-C cancels it or clears the line. Up and Ctrl-R find earlier statements.";
    }
}
