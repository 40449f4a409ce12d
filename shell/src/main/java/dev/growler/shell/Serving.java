package dev.growler.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.StandardInput;
import dev.growler.jdbc.EngineDriver;
import dev.growler.server.Server;
import dev.growler.server.ServerOptions;
import dev.growler.server.auth.Tls;
import dev.growler.server.auth.Users;
import dev.growler.server.auth.Verifier;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Streams;
import dev.growler.shell.run.ErrorPrinter;
import dev.growler.shell.run.ExitStatus;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The command line as a server, until it is told to stop. */
record Serving(CommandLineOptions options, Streams streams, ErrorPrinter errors) {
    private static final String PASSWORD = "GROWLER_PASSWORD";

    /** Prints what a file of users keeps of a password. That comes from the environment, or else from standard input. */
    ExitStatus printVerifier() throws IOException {
        String password = System.getenv(PASSWORD);
        if (password == null) {
            password = readPassword();
        }
        try {
            streams.out().line(Verifier.of(password).text());
            streams.out().flush();
            return ExitStatus.DONE;
        } catch (GrowlerException e) {
            return refuse(e, ExitStatus.WRONG_USAGE);
        }
    }

    ExitStatus serve() {
        Optional<String> madeUp = options.serving.users == null && System.getenv(PASSWORD) == null
                ? Optional.of(Verifier.newPassword())
                : Optional.empty();
        ServerOptions settings;
        try {
            settings = settings(madeUp);
        } catch (GrowlerException e) {
            return refuse(e, ExitStatus.WRONG_USAGE);
        }
        StandardInput.reserveForServer();
        var stop = new CompletableFuture<Boolean>();
        var stopped = new CompletableFuture<Boolean>();
        try (var server = new Server(
                settings, complaint -> streams.err().println(DisplayText.harmlessLayout("growler: " + complaint)))) {
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(
                            () -> {
                                stop.complete(true);
                                stopped.join();
                            },
                            "growler-shutdown"));
            streams.out().line("Listening on %s:%d".formatted(settings.address().getHostString(), server.port()));
            madeUp.ifPresent(password -> streams.out()
                    .line("The user is %s, the password %s, and the database lake".formatted(Users.DEFAULT, password)));
            streams.out().flush();
            if (options.serving.untilEnd) {
                whenInputEnds(() -> stop.complete(true));
            }
            stop.join();
            return ExitStatus.DONE;
        } catch (GrowlerException e) {
            return refuse(e, ExitStatus.FAILED);
        } finally {
            stopped.complete(true);
        }
    }

    private String readPassword() throws IOException {
        Optional<Console> terminal = Optional.ofNullable(System.console()).filter(any -> streams.terminalInput());
        return terminal.isPresent()
                ? String.valueOf(requireNonNullElse(terminal.get().readPassword("Password: "), new char[0]))
                : requireNonNullElse(new BufferedReader(new InputStreamReader(streams.in(), UTF_8)).readLine(), "");
    }

    private ServerOptions settings(Optional<String> madeUp) {
        ServingOptions serving = options.serving;
        if ((serving.certificate == null) != (serving.key == null)) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "--tls-cert and --tls-key go together");
        } else if (serving.connections < 1) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "--max-connections must be at least 1");
        }
        var properties = new HashMap<String, String>();
        options.connectionProperties().forEach((key, value) -> properties.put(key.toString(), value.toString()));
        String target = requireNonNull(properties.remove("target"));
        return new ServerOptions(
                target,
                properties,
                requireNonNull(serving.address),
                serving.users == null
                        ? Users.withPassword(madeUp.orElseGet(() -> System.getenv(PASSWORD)))
                        : Users.read(serving.users),
                Optional.ofNullable(serving.certificate)
                        .map(certificate -> Tls.read(certificate, requireNonNull(serving.key))),
                serving.limits(),
                EngineDriver.version());
    }

    private void whenInputEnds(Runnable action) {
        var thread = new Thread(
                () -> {
                    try {
                        streams.in().transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        // That is an end too.
                    }
                    action.run();
                },
                "growler-input");
        thread.setDaemon(true);
        thread.start();
    }

    private ExitStatus refuse(GrowlerException failure, ExitStatus status) {
        errors.print("growler: " + failure.getMessage(), failure);
        return status;
    }
}
