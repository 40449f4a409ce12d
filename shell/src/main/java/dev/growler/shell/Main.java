package dev.growler.shell;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Secrets;
import dev.growler.common.StandardInput;
import dev.growler.jdbc.EngineDriver;
import dev.growler.jdbc.GrowlerDriver;
import dev.growler.shell.interactive.InteractiveShell;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import dev.growler.shell.run.Client;
import dev.growler.shell.run.ErrorPrinter;
import dev.growler.shell.run.ExitStatus;
import dev.growler.shell.run.Reporter;
import dev.growler.shell.run.ScriptRun;
import dev.growler.shell.run.TestReport;
import dev.growler.shell.script.ScriptSource;
import dev.growler.shell.script.UnreadableScript;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.ParameterException;

/** One run of the command line, from its arguments to its exit status. */
public final class Main {
    private final CommandLineOptions options;
    private final Streams streams;
    private final ErrorPrinter errors;
    private final TestReport tests = new TestReport();
    private final ReportFile report;

    private Main(CommandLineOptions options, Streams streams) {
        this.options = options;
        this.streams = streams;
        this.errors = new ErrorPrinter(streams.err(), options.debug);
        this.report = new ReportFile(options, tests, errors);
    }

    public static void main(String[] arguments) {
        if (Collections.disjoint(List.of(arguments), List.of("--help", "--version"))) {
            EngineDriver.preload();
        }
        // picocli would load the classes of options that we do not have, which delays every start.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");
        System.exit(run(arguments, Streams.system()));
    }

    public static int run(String[] arguments, Streams streams) {
        try {
            return new Main(CommandLineOptions.parse(arguments, streams.in()), streams)
                    .runAndReport()
                    .code();
        } catch (ParameterException e) {
            String message =
                    Secrets.redact(String.valueOf(e.getMessage()), Secrets.valuesIn(String.join(" ", arguments)));
            streams.err().println(DisplayText.harmlessLayout("growler: " + message + "\nTry growler --help."));
            return ExitStatus.WRONG_USAGE.code();
        }
    }

    private ExitStatus runAndReport() {
        ExitStatus status = run();
        return report.write() || status != ExitStatus.DONE ? status : ExitStatus.FAILED;
    }

    private ExitStatus run() {
        try {
            if (options.help || options.version) {
                streams.out().line(options.help ? CommandLineOptions.usage() : version());
                streams.out().flush();
                return ExitStatus.DONE;
            }
            if (options.verifier || options.serving.address != null) {
                var serving = new Serving(options, streams, errors);
                return options.verifier ? serving.printVerifier() : serving.serve();
            }
            if (isInteractive() && (options.policy().singleTransaction() || options.junit != null)) {
                streams.err().println("growler: --single-transaction and --junit need a script: give -c or -f");
                return ExitStatus.WRONG_USAGE;
            }
            return scriptsAreReadable() ? connectAndRun() : ExitStatus.WRONG_USAGE;
        } catch (Output.WriteFailure e) {
            return e.isClosedPipe()
                    ? ExitStatus.CLOSED_PIPE
                    : fail("Cannot write to standard output: " + e.getMessage(), e);
        } catch (UnreadableScript e) {
            unreadable(e);
            return ExitStatus.FAILED;
        } catch (SQLException e) {
            return fail(ErrorPrinter.messageOf(e), e);
        } catch (IOException e) {
            return fail("Cannot use the terminal: " + e.getMessage(), e);
        } catch (OutOfMemoryError e) {
            return fail("Java ran out of memory; give it more, as in GROWLER_JAVA_OPTS=-Xmx8g", e);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            return fail("Internal error: " + e + (options.debug ? "" : "; --debug shows where"), e);
        }
    }

    private boolean isInteractive() {
        return options.scripts().isEmpty() && streams.terminalInput();
    }

    private boolean scriptsAreReadable() {
        try {
            options.scripts().forEach(ScriptSource::check);
            return true;
        } catch (UnreadableScript e) {
            unreadable(e);
            return false;
        }
    }

    private ExitStatus connectAndRun() throws SQLException, IOException {
        Reporter reporter = new Reporter(streams, options.format, !options.noHeader, errors);
        // DriverManager would first load every other driver on the class path.
        Connection connection =
                requireNonNull(new GrowlerDriver().connect("jdbc:growler:", options.connectionProperties()));
        try (Client client = new Client(connection, reporter)) {

            // The report is first written empty, to find a bad path early and to leave no earlier run's behind.
            if (options.junit != null && !report.write(client.connection().warehouseFiles())) {
                return ExitStatus.WRONG_USAGE;
            }
            if (options.check) {
                client.connection().check(reporter::text);
                return ExitStatus.DONE;
            }
            for (Setting variable : options.variables) {
                client.setVariable(variable.name(), variable.value());
            }
            List<ScriptSource> scripts = options.scripts();
            var run = new ScriptRun(client, reporter, options.policy(), tests);
            if (streams.in().equals(System.in)
                    && (scripts.isEmpty() || scripts.stream().anyMatch(ScriptSource::isStandardInput))) {
                StandardInput.reserveForStatements();
            }
            if (isInteractive()) {
                InteractiveShell.run(client, reporter, version());
                return run.finish();
            }
            if (scripts.isEmpty()) {
                scripts = List.of(new ScriptSource.Piped(streams.in()));
            }
            return run.run(scripts);
        }
    }

    private void unreadable(UnreadableScript failure) {
        errors.print(String.valueOf(failure.getMessage()), failure);
        tests.addError("Reading the script", String.valueOf(failure.getMessage()));
    }

    private ExitStatus fail(String message, Throwable failure) {
        tests.addError("Running the script", message);
        errors.print("growler: " + message, failure);
        return ExitStatus.FAILED;
    }

    private static String version() {
        return "Growler " + EngineDriver.version();
    }
}
