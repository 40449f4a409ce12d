package dev.growler.tests.sync;

import com.mongodb.MongoNamespace;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.TimeSeriesOptions;
import com.mongodb.client.model.Updates;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.catalogs.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.Document;

/** A database of MongoDB. Each document has its id twice, as _id and as id. */
final class MongoDatabaseSource implements Source {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final String name = "source" + DATABASES.incrementAndGet();
    private final Program server;
    private final MongoClient client;

    MongoDatabaseSource(Program server) {
        this.server = server;
        this.client = MongoClients.create(url());
    }

    /** A replica set of one node. */
    static Program start(String... options) {
        var server = new Program();
        List<String> mongod = List.of(
                Program.installed("mongod"),
                "--dbpath",
                ".",
                "--bind_ip",
                Program.HOST,
                "--port",
                "" + server.port,
                "--nounixsocket",
                "--replSet",
                "test",
                "--wiredTigerCacheSizeGB",
                "0.25");
        server.start(Servers.join(mongod, options), () -> true);
        try (MongoClient direct =
                MongoClients.create("mongodb://%s/?directConnection=true".formatted(server.address()))) {
            direct.getDatabase("admin")
                    .runCommand(Document.parse("{replSetInitiate: {_id: 'test', members: [{_id: 0, host: '%s'}]}}"
                            .formatted(server.address())));
        }
        return server;
    }

    MongoCollection<Document> collection(String table) {
        return client.getDatabase(name).getCollection(table);
    }

    void createTimeSeries(String table, String timeField) {
        client.getDatabase(name)
                .createCollection(
                        table, new CreateCollectionOptions().timeSeriesOptions(new TimeSeriesOptions(timeField)));
    }

    void rename(String table, String to) {
        collection(table).renameCollection(new MongoNamespace(name, to));
    }

    /** Writes elsewhere until the oplog has none of its present entries. */
    void overrunOplog() throws Exception {
        MongoCollection<Document> oplog = client.getDatabase("local").getCollection("oplog.rs");
        Object newest = oplog.find().sort(Sorts.descending("$natural")).first().get("ts");
        MongoCollection<Document> filler = client.getDatabase("elsewhere").getCollection("filler");
        Waits.until(() -> {
            filler.insertOne(new Document("text", "x".repeat(200_000)));
            return oplog.find(Filters.lte("ts", newest)).first() == null;
        });
    }

    @Override
    public String url() {
        return "mongodb://%s/%s?replicaSet=test&uuidRepresentation=standard".formatted(server.address(), name);
    }

    @Override
    public void create(String table) {
        client.getDatabase(name).createCollection(table);
    }

    @Override
    public void put(String table, int id, int n, String note) {
        collection(table)
                .replaceOne(
                        Filters.eq(id),
                        new Document("id", id).append("n", n).append("note", note),
                        new ReplaceOptions().upsert(true));
    }

    @Override
    public void bump(String table, int from, int to) {
        try (ClientSession session = client.startSession()) {
            session.withTransaction(() -> collection(table)
                    .updateMany(
                            session,
                            Filters.and(Filters.gte("_id", from), Filters.lte("_id", to)),
                            Updates.inc("n", 1)));
        }
    }

    @Override
    public void delete(String table, int id) {
        collection(table).deleteOne(Filters.eq(id));
    }

    @Override
    public void move(String table, int id, int to) {
        Optional.ofNullable(collection(table).findOneAndDelete(Filters.eq(id)))
                .ifPresent(old -> put(table, to, old.getInteger("n"), old.getString("note")));
    }

    @Override
    public AutoCloseable beginInsert(String table, int id, int n) {
        ClientSession session = client.startSession();
        session.startTransaction();
        collection(table)
                .insertOne(
                        session,
                        new Document("_id", id).append("id", id).append("n", n).append("note", ""));
        return () -> {
            try (session) {
                session.commitTransaction();
            }
        };
    }

    @Override
    public void createView(String view, String table) {
        client.getDatabase(name)
                .createView(
                        view,
                        table,
                        List.of(Document.parse("{$match: {n: {$gt: 1}}}"), Document.parse("{$unset: '_id'}")));
    }

    @Override
    public void truncate(String table) {
        collection(table).drop();
        create(table);
    }

    @Override
    public void addColumn(String table) {
        collection(table).updateMany(Filters.empty(), Updates.set("extra", 7));
    }

    @Override
    public List<String> rows(String table) {
        return collection(table)
                .find()
                .sort(Sorts.ascending("_id"))
                .map(row -> row.get("id") + " " + row.get("n") + " "
                        + row.getString("note").length())
                .into(new ArrayList<>());
    }

    @Override
    public void restart() {
        server.restart(() -> client.listDatabaseNames().first());
    }

    @Override
    public void close() {
        client.close();
    }
}
