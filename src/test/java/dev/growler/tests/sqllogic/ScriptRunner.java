package dev.growler.tests.sqllogic;

import dev.growler.tests.server.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Runs one script on a warehouse. In the script, {@code __WAREHOUSE__} stands for that folder and
 * {@code __TEST_DIR__} for an empty one that lasts as long as the run.
 */
public final class ScriptRunner {
    private final Path script;
    private final Path warehouse;
    private final Profile profile;
    private Optional<Served> server = Optional.empty();

    public ScriptRunner(Path script, Path warehouse, Profile profile) {
        this.script = script;
        this.warehouse = warehouse.toAbsolutePath();
        this.profile = profile;
    }

    /** Throws an {@link AssertionError} at the first record that is malformed or does not hold. */
    public void run() throws IOException, SQLException {
        Path scratch = Files.createTempDirectory("growler-script");
        try {
            String text = Files.readString(script)
                    .replace("__TEST_DIR__", scratch.toString())
                    .replace("__WAREHOUSE__", warehouse.toString());
            runSteps(ScriptParser.parse(script, text));
        } finally {
            server.ifPresent(Served::close);
            delete(scratch);
        }
    }

    private void runSteps(List<Step> steps) throws IOException, SQLException {
        Expectations expectations = new Expectations(script, profile);
        Connection connection = connect(1);
        try (var rival = new RivalWriter(warehouse, profile)) {
            for (Step step : steps.stream().flatMap(this::underProfile).toList()) {
                rival.beforeStep();
                if (step instanceof Step.Success success) {
                    expectations.check(success, run(connection, success.sql()));
                } else if (step instanceof Step.Failure failure) {
                    expectations.check(failure, run(connection, failure.sql()));
                } else if (step instanceof Step.Query query) {
                    expectations.check(query, run(connection, query.sql()));
                } else if (step instanceof Step.CopyFile copy) {
                    Files.copy(copy.from(), copy.to());
                } else if (step instanceof Step.Reconnect) {
                    connection.close();
                    connection = connect(step.line());
                } else {
                    throw new IllegalStateException("Cannot run " + step);
                }
            }
        } finally {
            connection.close();
        }
    }

    private Stream<Step> underProfile(Step step) {
        return step instanceof Step.Embedded embedded
                ? Stream.of(embedded.step()).filter(any -> !profile.equals(Profile.SERVED))
                : Stream.of(step);
    }

    private Outcome run(Connection connection, String sql) throws SQLException {
        return server.isPresent() ? ServedStatements.run(server.get(), connection, sql) : Outcome.of(connection, sql);
    }

    private Connection connect(int line) {
        Properties properties = new Properties();
        properties.putAll(profile.properties());
        properties.setProperty("target", warehouse.toString());
        try {
            if (profile.equals(Profile.SERVED)) {
                server = server.or(() -> Optional.of(new Served(warehouse, profile.properties())));
                return server.get().connect("options=-c%20TimeZone=UTC&preferQueryMode=simple");
            }
            return DriverManager.getConnection("jdbc:growler:", properties);
        } catch (SQLException e) {
            throw new AssertionError("%s:%d: cannot connect: %s".formatted(script, line, e.getMessage()), e);
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
