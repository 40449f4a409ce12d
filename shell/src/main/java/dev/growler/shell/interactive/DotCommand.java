package dev.growler.shell.interactive;

import dev.growler.shell.format.Format;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * A command of the shell itself. It is one line that starts with a dot, and needs no semicolon.
 *
 * @param parameter how the help names the argument; empty if the command takes none
 */
record DotCommand(
        List<String> names, String parameter, String description, BiConsumer<InteractiveShell, String> action) {

    private static final List<DotCommand> ALL = List.of(
            new DotCommand(List.of(".help"), "", "Show this list", (shell, none) -> shell.say(help())),
            new DotCommand(List.of(".tables"), "", "List the tables", (shell, none) -> shell.run("SHOW TABLES")),
            new DotCommand(List.of(".mode"), "FORMAT", "Show results as one of " + Format.names(), DotCommand::mode),
            new DotCommand(List.of(".timer"), "on|off", "Show how long each entry takes", DotCommand::timer),
            new DotCommand(List.of(".read"), "FILE", "Run a script", InteractiveShell::read),
            new DotCommand(
                    List.of(".quit", ".exit"), "", "Leave the shell (also Ctrl-D)", (shell, none) -> shell.leave()));

    static boolean isCommand(String entry) {
        return entry.stripLeading().startsWith(".");
    }

    static void run(String entry, InteractiveShell shell) {
        String[] words = entry.strip().replaceFirst("\\s*;$", "").split("\\s+", 2);
        ALL.stream()
                .filter(command -> command.names().contains(words[0]))
                .findFirst()
                .ifPresentOrElse(
                        command -> command.apply(shell, words.length == 2 ? words[1] : ""),
                        () -> shell.say("Unknown command " + words[0] + "; .help lists the commands."));
    }

    private void apply(InteractiveShell shell, String argument) {
        if (argument.isEmpty() == parameter.isEmpty()) {
            action.accept(shell, argument);
        } else {
            shell.say("Usage: " + synopsis());
        }
    }

    private String synopsis() {
        return (String.join(", ", names) + " " + parameter).strip();
    }

    private static void mode(InteractiveShell shell, String name) {
        Format.named(name)
                .ifPresentOrElse(
                        shell::setFormat,
                        () -> shell.say("Unknown format " + name + "; use one of " + Format.names() + "."));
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
                        .map(command -> "%-14s %s\n".formatted(command.synopsis(), command.description()))
                        .collect(Collectors.joining())
                + "\nA statement ends with a semicolon, and may take several lines.\n"
                + "Ctrl-C cancels the statement or clears the line. Up and Ctrl-R find earlier statements.";
    }
}
