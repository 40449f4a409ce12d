package dev.growler.tests.sync;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.jdbc.GrowlerConnection;
import dev.growler.tests.Waits;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/** A SYNC that follows, on a thread and a connection of its own. Nothing but closing it may end it. */
final class RunningSync implements AutoCloseable {
    final List<String> heard = new CopyOnWriteArrayList<>();
    private final Warehouse warehouse;
    private final Statement statement;
    private final FutureTask<Boolean> following;

    RunningSync(Path folder, String sql) throws SQLException {
        warehouse = new Warehouse(folder);
        warehouse.connection().unwrap(GrowlerConnection.class).listen(heard::add);
        statement = warehouse.connection().createStatement();
        following = new FutureTask<>(() -> statement.execute(sql));
        new Thread(following).start();
    }

    void await(Callable<Boolean> condition) throws Exception {
        Waits.until(() -> following.isDone() ? following.get() : condition.call());
    }

    /** Waits until it has ended this many more rounds. */
    void awaitRounds(int more) throws Exception {
        long goal = rounds() + more;
        await(() -> rounds() >= goal);
    }

    @Override
    public void close() throws SQLException {
        try (warehouse;
                statement) {
            statement.cancel();
            assertThatThrownBy(following::get).hasMessageContaining("cancelled");
        }
    }

    private long rounds() {
        return heard.stream().filter(line -> line.endsWith("caught up")).count();
    }
}
