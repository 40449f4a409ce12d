package dev.growler.shell;

import static java.util.Objects.requireNonNull;

import dev.growler.shell.format.OutputFormat;
import dev.growler.shell.run.RunPolicy;
import dev.growler.shell.script.ScriptSource;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments, and the text of {@code --help}. */
@Command(
        name = "growler",
        customSynopsis = "growler [TARGET] [-c SQL]... [-f FILE]... [options]",
        description = "%nRuns SQL on Apache Iceberg tables. With neither -c nor -f it reads standard input, or opens"
                + " the shell on a terminal.%n",
        footer = "%nExit status: 0 done, 1 a statement failed, 2 wrong usage, 3 an ASSERT failed.",
        sortOptions = false,
        separator = " ",
        usageHelpWidth = 100)
final class CommandLineOptions {
    private static final String STANDARD_INPUT = "-";
    private static final Set<String> FOR_BOTH = Set.of("--set", "--read-only", "--debug", "--help", "--version");
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = "A folder (default: ./warehouse), a catalog's address, or @name of PyIceberg's.")
    String target = "warehouse";

    @Option(
            names = {"-c", "--command"},
            paramLabel = "SQL",
            description = "Run these statements.")
    private List<String> commands = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Run this script; - is standard input. Each -c and -f runs in the order given.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "One of ${COMPLETION-CANDIDATES} (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    @Option(names = "--no-header", description = "Leave out the column names.")
    boolean noHeader;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Set a catalog or engine property.")
    private List<Setting> properties = new ArrayList<>();

    @Option(
            names = "--var",
            paramLabel = "NAME=VALUE",
            description = "Give $NAME a value, which is never spliced as text.")
    List<Setting> variables = new ArrayList<>();

    @Option(
            names = "--single-transaction",
            description = "Commit once, at the end, and only if every statement succeeded.")
    private boolean singleTransaction;

    @Option(names = "--dry-run", description = "Run, report what would change, and change nothing.")
    private boolean dryRun;

    @Option(names = "--read-only", description = "Refuse every statement that would change a table.")
    private boolean readOnly;

    @Option(names = "--junit", paramLabel = "FILE", description = "Report each ASSERT as a test case, in JUnit's XML.")
    @Nullable
    Path junit;

    @Option(names = "--continue-on-error", description = "Go on after a failed statement, and exit with 1 at the end.")
    private boolean continueOnError;

    @Option(names = "--check", description = "Try the catalog and its storage, say what it can do, and run nothing.")
    boolean check;

    @Mixin
    final ServingOptions serving = new ServingOptions();

    @Option(names = "--verifier", description = "Print a password's verifier, for the file of --users.")
    boolean verifier;

    @Option(names = "--debug", description = "Print the stack traces of errors.")
    boolean debug;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    private final List<ScriptSource> scripts = new ArrayList<>();

    private CommandLineOptions() {}

    /** Throws {@link ParameterException} on wrong usage. */
    static CommandLineOptions parse(String[] arguments, InputStream standardInput) {
        CommandLineOptions options = new CommandLineOptions();
        CommandLine parser = new CommandLine(options)
                .setExpandAtFiles(false) // "@name" is a TARGET.
                .setSeparator("=")
                .setOverwrittenOptionsAllowed(true)
                // With a lambda here, Java would leave all of picocli's converters out of its archive of classes.
                .registerConverter(OutputFormat.class, new FormatConverter())
                .registerConverter(Setting.class, new Setting.Converter());
        for (String argument : arguments) {
            // The JVM has put this character in the place of each byte that it could not decode.
            if (argument.indexOf(REPLACEMENT_CHARACTER) >= 0) {
                throw new ParameterException(
                        parser, "An argument is not valid UTF-8 (in SQL, write U+FFFD itself as chr(65533))");
            }
        }
        try {
            List<OptionSpec> given = parser.parseArgs(arguments).matchedOptions();
            options.collectScripts(given, standardInput);
            options.checkServing(given, parser);
        } catch (InvalidPathException e) {
            throw new ParameterException(parser, e.getMessage(), e);
        }
        if (options.target.isEmpty()) {
            throw new ParameterException(parser, "TARGET is empty; leave it out to use ./warehouse");
        }
        return options;
    }

    private static final class FormatConverter implements ITypeConverter<OutputFormat> {
        @Override
        public OutputFormat convert(String name) {
            return OutputFormat.named(name)
                    .orElseThrow(() -> new TypeConversionException(
                            "expected one of " + OutputFormat.names() + " but was '" + name + "'"));
        }
    }

    static String usage() {
        return new CommandLine(new CommandLineOptions())
                .getUsageMessage(Ansi.OFF)
                .stripTrailing();
    }

    /** Those of {@code -c} and {@code -f}, in the order given. */
    List<ScriptSource> scripts() {
        return scripts;
    }

    List<Path> scriptFiles() {
        return files.stream()
                .filter(file -> !file.equals(STANDARD_INPUT))
                .map(Path::of)
                .toList();
    }

    /** The TARGET and the property {@code warehouse}, as far as they may be paths on this machine. */
    List<Path> localPlaces() {
        return Stream.concat(
                        Stream.of(target),
                        Stream.ofNullable(connectionProperties().getProperty("warehouse")))
                .map(place -> place.replaceFirst("^((jdbc:)?sqlite|file):(//)?", ""))
                .filter(place -> !place.isEmpty() && !place.contains("://"))
                .map(Path::of)
                .toList();
    }

    RunPolicy policy() {
        return new RunPolicy(continueOnError, singleTransaction, dryRun);
    }

    Properties connectionProperties() {
        Properties all = new Properties();
        all.setProperty("target", target);
        files.stream()
                .filter(file -> !file.equals(STANDARD_INPUT))
                .findFirst()
                .ifPresent(file -> all.setProperty("script", file));
        properties.forEach(property -> all.setProperty(property.name(), property.value()));
        if (readOnly) {
            all.setProperty("read_only", "true");
        }
        return all;
    }

    /** A server runs no script, and nothing else takes a server's options. */
    private void checkServing(List<OptionSpec> given, CommandLine parser) {
        List<OptionSpec> own =
                requireNonNull(parser.getCommandSpec().mixins().get("serving")).options();
        for (OptionSpec option : given) {
            String name = option.longestName();
            if (serving.address == null ? own.contains(option) : !own.contains(option) && !FOR_BOTH.contains(name)) {
                throw new ParameterException(
                        parser, name + (serving.address == null ? " needs --serve" : " does not go with --serve"));
            }
        }
    }

    private void collectScripts(List<OptionSpec> given, InputStream standardInput) {
        int command = 0;
        Iterator<String> remainingFiles = files.iterator();
        for (OptionSpec option : given) {
            if (option.longestName().equals("--command")) {
                String name = commands.size() == 1 ? "<command>" : "<command " + (command + 1) + ">";
                scripts.add(new ScriptSource.Text(name, commands.get(command++)));
            } else if (option.longestName().equals("--file")) {
                String file = remainingFiles.next();
                scripts.add(
                        file.equals(STANDARD_INPUT)
                                ? new ScriptSource.Piped(standardInput)
                                : new ScriptSource.File(Path.of(file)));
            }
        }
    }
}
