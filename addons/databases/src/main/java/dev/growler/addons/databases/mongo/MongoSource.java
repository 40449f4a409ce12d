package dev.growler.addons.databases.mongo;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.growler.addons.databases.CancelWatch;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import dev.growler.spi.topic.SourceTimeouts;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/** One database of a MongoDB server. */
public final class MongoSource implements Database {
    private static final int SAMPLE = 1000;
    private static final String TIME_SERIES = "timeseries";
    /** The ages of open transactions, idle ones too, and of running writes. */
    private static final List<BsonDocument> WRITERS = Stream.of(
                    "{$currentOp: {allUsers: true, idleSessions: true}}",
                    "{$match: {$or: [{transaction: {$exists: true}}, {op: {$in: ['insert', 'update']}}, {'command.findAndModify': {$exists: true}}, {'command.bulkWrite': {$exists: true}}, {'command.pipeline.$merge': {$exists: true}}]}}",
                    "{$project: {micros: {$toLong: {$max: ['$transaction.timeOpenMicros', '$microsecs_running', 0]}}}}")
            .map(BsonDocument::parse)
            .toList();

    private static final int UNAUTHORIZED = 13;
    /** The server is stopping, or is no longer the primary. */
    private static final Set<Integer> INTERRUPTIONS = Set.of(91, 189, 10107, 11600, 11602, 13435, 13436);

    final DatabaseAddress address;
    final MongoClient client;
    final MongoDatabase database;
    private final Runnable checkCancelled;
    private final CancelWatch watch;

    public MongoSource(DatabaseAddress address, Runnable checkCancelled) {
        this.address = address;
        this.checkCancelled = checkCancelled;
        try {
            client = MongoClients.create(MongoClientSettings.builder()
                    .applyToClusterSettings(cluster ->
                            cluster.serverSelectionTimeout(SourceTimeouts.LIMIT.toSeconds(), TimeUnit.SECONDS))
                    .applyConnectionString(new ConnectionString(address.withSecrets()))
                    .readConcern(ReadConcern.MAJORITY)
                    .readPreference(ReadPreference.primary())
                    .build());
            database = client.getDatabase(address.name());
        } catch (IllegalArgumentException e) {
            throw address.failure(SqlState.INVALID_ARGUMENT, String.valueOf(e.getMessage()), null);
        }
        watch = new CancelWatch(checkCancelled, client::close);
    }

    /** A collection's version tells servers apart. */
    @Override
    public String identity() {
        return hello().getString("setName", new BsonString("")).getValue() + "/" + address.name();
    }

    /** One that is dropped or renamed over gets another UUID. The stream tells of one that is renamed and renamed back. */
    @Override
    public List<SourceTable> tables(BiPredicate<String, String> wanted) {
        return use(() -> database.listCollections(BsonDocument.class).into(new ArrayList<>())).stream()
                .filter(found -> found.getString("type").getValue().matches("collection|view|" + TIME_SERIES))
                .map(found ->
                        Documents.table(address.name(), found.getString("name").getValue(), version(found)))
                .filter(table -> !table.name().startsWith("system.") && wanted.test(table.schema(), table.name()))
                .sorted(Comparator.comparing(SourceTable::name))
                .toList();
    }

    @Override
    public SourceTable sampled(SourceTable table) {
        var documents = new Documents(table.withFields(List.of()));
        return use(() -> {
            collection(table).find().limit(SAMPLE).forEach(documents::row);
            return documents.table().columns().size() > 1
                    ? documents.table()
                    : table.withFields(List.of(new SourceColumn(Documents.ID, "", SourceColumn.TEXT)));
        });
    }

    /** It takes the privilege inprog, which some hosted services do not offer. */
    @Override
    public Optional<Duration> oldestWriter() {
        return use(() -> {
            try {
                long micros = client
                        .getDatabase("admin")
                        .withReadConcern(ReadConcern.LOCAL)
                        .aggregate(WRITERS, BsonDocument.class)
                        .into(new ArrayList<>())
                        .stream()
                        .mapToLong(writer -> writer.getInt64("micros").getValue())
                        .max()
                        .orElse(0);
                return Optional.of(Duration.of(micros, ChronoUnit.MICROS));
            } catch (MongoCommandException e) {
                if (INTERRUPTIONS.contains(e.getCode())) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    @Override
    public Export export(List<SourceTable> tables) {
        return new MongoExport(this);
    }

    @Override
    public ChangeLog changeLog(String name) {
        return new MongoLog(this);
    }

    @Override
    public void close() {
        watch.close();
        client.close();
    }

    void refuseTimeSeries(SourceTable table) {
        if (table.version().equals(TIME_SERIES)) {
            throw address.failure(
                    SqlState.NOT_SUPPORTED,
                    "collection %s is a time series, which has neither unique ids nor a stream of changes. Leave it out with the option tables, or sync it with mode = 'full'"
                            .formatted(table.name()),
                    null);
        }
    }

    BsonDocument hello() {
        return use(() -> database.runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class));
    }

    MongoCollection<BsonDocument> collection(SourceTable table) {
        return database.getCollection(table.name(), BsonDocument.class);
    }

    <T> T use(Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            checkCancelled.run();
            throw explain(e);
        } catch (IllegalStateException e) {
            checkCancelled.run();
            throw e;
        }
    }

    private static String version(BsonDocument collection) {
        return switch (collection.getString("type").getValue()) {
            case TIME_SERIES -> TIME_SERIES;
            case "view" -> SourceTable.VIEW;
            default -> collection.getDocument("info").getBinary("uuid").asUuid().toString();
        };
    }

    private GrowlerException explain(MongoException failure) {
        if (failure instanceof MongoSecurityException) {
            boolean hasSource = address.parameters().keySet().stream().anyMatch("authSource"::equalsIgnoreCase);
            return address.refusedLogin(
                    hasSource
                            ? "the login failed"
                            : "the login failed; a user of the database admin needs ?authSource=admin",
                    failure);
        } else if (failure.getCode() == UNAUTHORIZED) {
            return address.failure(
                    SqlState.NOT_PERMITTED, "this needs a login with the role read on the database", failure);
        }
        boolean isAnswer = failure instanceof MongoServerException && !INTERRUPTIONS.contains(failure.getCode());
        return address.failure(
                isAnswer ? SqlState.IO_ERROR : SqlState.CANNOT_CONNECT,
                String.valueOf(failure.getMessage()).replaceFirst("(?s)\\.? (The full response|Client view).*", ""),
                failure);
    }
}
