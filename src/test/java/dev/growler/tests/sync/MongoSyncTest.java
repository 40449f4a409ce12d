package dev.growler.tests.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.growler.tests.Program;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class MongoSyncTest extends SyncContract<MongoDatabaseSource> {
    @Override
    Program start() {
        return MongoDatabaseSource.start();
    }

    @Override
    MongoDatabaseSource newSource() {
        return new MongoDatabaseSource(server);
    }

    @Test
    void fieldsBecomeColumnsThatLoseNothing() throws Exception {
        source.create("t");
        sync("mode = 'cdc'");
        insert(
                "{_id: 1, n: 1}",
                "{_id: {$oid: '0123456789abcdef01234567'}, n: 2.5, big: {$numberLong: '9007199254740993'}}");
        sync("mode = 'cdc'");
        insert(
                "{_id: '1', n: 3, at: {$date: '2026-03-29T02:30:00.123+05:45'}, price: {$numberDecimal: '0.10'}, nested: {a: [1, 2.0, {$numberLong: '5'}]}, 'a.b': true, none: null, text: 'a,\"b\"\\n'}",
                "{_id: {part: {$date: '2020-01-01T00:00:00Z'}, u: {$uuid: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'}}}");
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.t 2 0 0");

        warehouse.run("SET TimeZone = 'UTC'");
        assertThat(warehouse.rows("SELECT _id, n, big FROM raw.t WHERE n > 0 ORDER BY n"))
                .containsExactly("1 1.0 null", "0123456789abcdef01234567 2.5 9007199254740993", "1 3.0 null");
        assertThat(warehouse.value("SELECT \"at\"::VARCHAR, price, nested, \"a.b\", text FROM raw.t WHERE n = 3"))
                .isEqualTo("2026-03-28 20:45:00.123+00 0.10 {\"a\": [1, 2.0, 5]} true a,\"b\"\n");
        source.collection("t").deleteMany(Filters.or(Filters.eq("1"), Filters.exists("_id.part")));
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.t 0 0 2");

        insert("{_id: 2, big: 0.5}");
        sync("mode = 'cdc'");
        assertThat(warehouse.rows("SELECT big FROM raw.t WHERE big IS NOT NULL ORDER BY 1"))
                .containsExactly("0.5", "9007199254740993");
        insert("{_id: 3, N: 1}");
        assertThatThrownBy(() -> sync("mode = 'cdc'"))
                .hasMessageContainingAll("N collides with n", "normalize = false");
    }

    @Test
    void aCollectionThatIsRenamedAndRenamedBackLosesNoChange() throws Exception {
        fill("a", "b");
        sync("mode = 'cdc'");
        source.rename("a", "aside");
        source.delete("aside", 1);
        source.rename("aside", "a");
        assertThat(sync("mode = 'cdc'")).singleElement().asString().startsWith("raw.a");
        assertMirrored("a");
    }

    @Test
    void streamsLargeUpdatesAndFieldsThatAreNamedLikeTypes() throws Exception {
        source.create("t");
        sync("mode = 'cdc'");
        source.collection("t")
                .insertOne(new Document("_id", 1)
                        .append("day", new Document("$date", "never"))
                        .append("count", new Document("$numberLong", "5")));
        source.collection("t").updateOne(Filters.eq(1), Updates.set("note", "x".repeat(9 << 20)));
        sync("mode = 'cdc'");
        assertThat(warehouse.value("SELECT day, count, length(note), _op_type <> 'r' FROM raw.t"))
                .isEqualTo("{\"$date\": \"never\"} {\"$numberLong\": \"5\"} 9437184 true");
    }

    @Test
    void theUrlNeedNotNameTheReplicaSet() throws Exception {
        fill("a");
        String sync = statement("mode = 'cdc'").replace("replicaSet=test&", "");
        warehouse.run(sync);
        source.delete("a", 1);
        warehouse.run(sync);
        assertMirrored("a");
    }

    @Test
    void aTimeSeriesCanOnlyBeCopied() throws Exception {
        source.createTimeSeries("t", "time");
        insert("{_id: 1, time: {$date: '2026-01-01T00:00:00Z'}}", "{_id: 1, time: {$date: '2026-01-02T00:00:00Z'}}");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("t is a time series");
        assertThatThrownBy(() -> sync("mode = 'incremental', cursor = 'time'"))
                .hasMessageContaining("t is a time series");
        assertThat(sync("mode = 'full'")).containsExactly("raw.t 2 0 0");
    }

    /** The server trims its oplog only up to a checkpoint, which it is told to make every second. */
    @Test
    void aPositionThatTheOplogHasLostIsAnError() throws Exception {
        try (Program own = MongoDatabaseSource.start("--oplogSize=1", "--syncdelay=1");
                var forgetful = new MongoDatabaseSource(own)) {
            String sync = statement(forgetful.url(), "mode = 'cdc', force = %s");
            forgetful.put("a", 1, 1, "");
            warehouse.run(sync.formatted(false));
            forgetful.move("a", 1, 2);
            forgetful.overrunOplog();
            assertThatThrownBy(() -> warehouse.run(sync.formatted(false)))
                    .hasMessageContainingAll("oplog no longer reaches back", "force = true");
            assertThat(warehouse.rows("SELECT id FROM raw.a")).containsExactly("1");
            warehouse.run(sync.formatted(true));
            assertThat(warehouse.rows("SELECT id FROM raw.a")).containsExactly("2");
        }
    }

    @Test
    void aFailedLoginAdvisesOnlyWhatTheUrlLacks() {
        String sync = statement("mode = 'full', user = 'ann', password = 'wrong'");
        assertThatThrownBy(() -> warehouse.run(sync)).hasMessageContaining("needs ?authSource=admin");
        assertThatThrownBy(() -> warehouse.run(sync.replace("?", "?authSource=admin&")))
                .hasMessageContaining("the login failed")
                .hasMessageNotContaining("authSource");
    }

    private void insert(String... documents) {
        source.collection("t")
                .insertMany(Stream.of(documents).map(Document::parse).toList());
    }

    @Override
    @Tag("slow")
    @Test
    void aKilledSyncLosesAndDoublesNothing() throws Exception {
        super.aKilledSyncLosesAndDoublesNothing();
    }
}
