package dev.growler.tests.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.Warehouse;
import dev.growler.tests.transactions.Intercepted;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class IggyTest extends TopicContract<IggyServer> {
    @Override
    IggyServer start() throws IOException {
        return new IggyServer();
    }

    @Test
    void aRestartIsNotANewTopic() throws Exception {
        send(0, numbered(0, 3));
        load("t FROM $");
        load("forced FROM $");
        broker.restart();
        send(0, numbered(3, 4));
        send(1, numbered(4, 5));
        assertThat(load("t FROM $")).containsExactly("main.t 2 0 0 0");
        assertThat(load("forced FROM $ WITH (force = true)")).containsExactly("main.forced 2 0 0 0");
    }

    @Test
    void aPositionThatNamesNoMessageGoesOnAfterARestart() throws Exception {
        // The first release stored only the creation time and the offset, as a load still does when it finds no
        // message.
        warehouse.run("CREATE TABLE t (id INT)");
        send(0, numbered(0, 3));
        broker.deleteBefore(topic, 0, 3);
        load("t FROM $");
        broker.deleteBefore(topic, 0, 0);
        broker.restart();
        send(0, numbered(3, 5));
        assertThat(load("t FROM $")).containsExactly("main.t 2 0 0 0");
    }

    @Test
    void aNewTopicIsNoticedWithoutAMessageToFind() throws Exception {
        warehouse.run("CREATE TABLE t (id INT)");
        load("t FROM $");
        broker.recreateAfter(topic, Duration.ofSeconds(11));
        assertThatThrownBy(() -> load("t FROM $")).hasMessageContaining("made anew");
    }

    @Test
    void aPurgeIsNoticedThoughTheSameMessagesFollow() throws Exception {
        send(0, numbered(0, 3));
        load("t FROM $");
        broker.purge(topic);
        send(0, numbered(0, 5));
        assertThatThrownBy(() -> load("t FROM $")).hasMessageContainingAll("purged", "force = true");
        assertThat(load("t FROM $ WITH (force = true)")).containsExactly("main.t 5 0 0 0");
        assertThat(load("t FROM $")).containsExactly("main.t 0 0 0 0");
    }

    @Test
    void droppedDuplicatesLoseAndDoubleNothing() throws Exception {
        int sent = 0;
        // Each is a request, in which x is a duplicate.
        for (String request : List.of("oxo", "xxooo", "xo", "oxxoox", "o", "xxxo")) {
            var messages = new ArrayList<byte[]>();
            for (int i = 0; i < request.length(); i++) {
                messages.add(
                        request.charAt(i) == 'x'
                                ? null
                                : "{\"id\": %d}".formatted(sent++).getBytes(UTF_8));
            }
            broker.send(topic, 0, messages);
            load("t FROM $ WITH (batch_rows = 1)");
            assertThat(ids("t")).as(request).isEqualTo(sent + " " + sent);
        }
        broker.save(topic);
        assertThat(load("t FROM $")).containsExactly("main.t 0 0 0 0");
        broker.deleteBefore(topic, 0, 2);
        load("saved FROM $ WITH (batch_rows = 4)");
        assertThat(warehouse.value("SELECT list(id ORDER BY id) FROM saved")).isEqualTo("[2, 3, 4, 5, 6, 7, 8, 9, 10]");
    }

    @Test
    @Tag("slow")
    void version9IsRefusedByName() throws Exception {
        try (var newer = new IggyServer()) {
            newer.becomeVersion9();
            // A login this long fills the header, so the server hangs up and the test need not wait.
            String url = newer.url(topic).replace(IggyServer.PASSWORD, "x".repeat(250));
            assertThatThrownBy(() -> load("t FROM '%s'".formatted(url)))
                    .hasMessageContainingAll("Iggy 0.9", "not supported");
        }
    }

    @Test
    void thePasswordIsNeitherStoredNorShown() throws Exception {
        send(0, numbered(0, 1));
        load("t FROM $");
        for (Path file :
                warehouse.contents().stream().filter(Files::isRegularFile).toList()) {
            try (InputStream stored = Files.newInputStream(file);
                    InputStream bytes = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
                assertThat(new String(bytes.readAllBytes(), UTF_8)).doesNotContain(IggyServer.PASSWORD);
            }
        }
        assertThatThrownBy(() ->
                        load("t FROM '%s'".formatted(broker.url(topic).replace(IggyServer.PASSWORD, "wrong-one"))))
                .hasMessageContaining("refuses the user or the password")
                .hasMessageNotContaining("wrong-one");
    }

    @Test
    void aBrokerThatIsNotThereFailsEvenAFollower() {
        assertThatThrownBy(() -> load("t FROM 'iggy://ann:word@%s:%d/shop/t' WITH (follow = true)"
                        .formatted(Program.HOST, Program.freePort())))
                .hasMessageContaining("Connection refused");
    }

    @Test
    void aFollowerRepeatsABatchThatTheCatalogMissedThoughNoMessageFollows() throws Exception {
        var commits = new AtomicInteger();
        Intercepted.Interceptor missSecond = (operation, arguments, real) -> {
            if (operation.equals("CatalogStore.atomically") && commits.incrementAndGet() == 2) {
                throw new GrowlerException(SqlState.CANNOT_CONNECT, "The catalog is away");
            }
            return real.call();
        };
        warehouse.run("CREATE TABLE t (id INT)");
        send(0, numbered(0, 1));
        try (var follower = new Intercepted(folder.resolve("warehouse"), missSecond)) {
            var following = new FutureTask<>(
                    () -> follower.run(sql("COPY INTO t FROM $ WITH (follow = true, batch_interval = 0)")), true);
            var thread = new Thread(following);
            thread.start();
            Waits.until(() -> following.isDone() || ids("t").equals("1 1"));
            send(0, numbered(1, 2));
            Waits.until(() -> following.isDone() || ids("t").equals("2 2"));
            thread.interrupt();

            assertThatThrownBy(following::get).hasMessageContaining("cancelled");
            assertThat(commits).hasValue(3);
        }
    }

    @Test
    void refusesWhatItCannotDoExactly() throws Exception {
        send(0, numbered(0, 1));
        warehouse.run("CREATE TABLE d (id INT DEFAULT 1) WITH ('format-version' = '3')");
        Map.of(
                        "COPY INTO t FROM $ WITH (mode = 'replace')", "each batch would replace the last",
                        "COPY INTO t FROM $ WITH (mode = 'delete-insert', merge_key = 'id')", "loaded in batches",
                        "COPY INTO t FROM $ WITH (follow = true, batch_interval = 'soon')", "takes a length of time",
                        "COPY INTO t FROM $ WITH ('kafka.client.id' = 'x')", "only to kafka:// topics",
                        "COPY INTO t FROM (SELECT 1) WITH (follow = true)", "only to topics",
                        "COPY INTO t FROM [$, 'a.csv']", "both files and topics",
                        "COPY INTO t FROM 'iggy://127.0.0.1/topic'", "iggy://host:8090/stream/topic",
                        "COPY INTO d FROM $", "has a default",
                        "EXPLAIN COPY INTO t FROM $", "no one plan")
                .forEach((statement, reason) -> assertThatThrownBy(() -> warehouse.run(sql(statement)))
                        .as(statement)
                        .hasMessageContaining(reason));
        assertThatThrownBy(() -> warehouse.run(sql("BEGIN; COPY INTO t FROM $ WITH (follow = true)")))
                .hasMessageContaining("inside a transaction");
        try (var confined = new Warehouse(folder.resolve("warehouse"), Map.of("external_access", "false"))) {
            assertThatThrownBy(() -> confined.run(sql("COPY INTO t FROM $")))
                    .hasMessageContaining("external_access=false");
        }
    }
}
