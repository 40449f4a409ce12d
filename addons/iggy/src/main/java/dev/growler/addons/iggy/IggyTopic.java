package dev.growler.addons.iggy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.topic.SourceTimeouts;
import dev.growler.spi.topic.Topic;
import dev.growler.spi.topic.TopicAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.iggy.client.async.tcp.AsyncIggyTcpClient;
import org.apache.iggy.client.async.tcp.AsyncIggyTcpClientBuilder;
import org.apache.iggy.consumergroup.Consumer;
import org.apache.iggy.exception.IggyAuthenticationException;
import org.apache.iggy.exception.IggyAuthorizationException;
import org.apache.iggy.exception.IggyNotConnectedException;
import org.apache.iggy.exception.IggyResourceNotFoundException;
import org.apache.iggy.exception.IggyServerException;
import org.apache.iggy.identifier.StreamId;
import org.apache.iggy.identifier.TopicId;
import org.apache.iggy.message.PollingStrategy;
import org.jspecify.annotations.Nullable;

/** Reads a topic over TCP by offset, and stores none in the server. */
public final class IggyTopic implements Topic {
    public static final class Opener implements Topic.Opener {
        @Override
        public String name() {
            return "iggy";
        }

        @Override
        public Topic open(TopicAddress address, Runnable checkCancelled) {
            var topic = new IggyTopic(address, checkCancelled);
            try {
                topic.await(topic.client.connect());
                topic.logIn();
                return topic;
            } catch (RuntimeException e) {
                topic.close();
                throw e;
            }
        }
    }

    private static final Set<String> SETTINGS = Set.of("user", "password", "tls", "tls.certificate");

    private final TopicAddress address;
    private final Runnable checkCancelled;
    private final StreamId stream;
    private final TopicId topic;
    private final AsyncIggyTcpClient client;

    /** The partitions as they were last listed, by number. */
    private final Map<Integer, IggyPartition> listed = new HashMap<>();

    private IggyTopic(TopicAddress address, Runnable checkCancelled) {
        this.address = address;
        this.checkCancelled = checkCancelled;
        this.stream = StreamId.of(address.path().get(0));
        this.topic = TopicId.of(address.topic());
        this.client = client(address);
    }

    private static AsyncIggyTcpClient client(TopicAddress address) {
        Map<String, String> settings = address.settings();
        String tls = settings.getOrDefault("tls", "false");
        if (!SETTINGS.containsAll(settings.keySet()) || !tls.matches("true|false")) {
            throw address.failure(
                    SqlState.INVALID_ARGUMENT,
                    "its options are 'iggy.user', 'iggy.password', 'iggy.tls' (true or false) and 'iggy.tls.certificate'",
                    null);
        } else if (address.servers().size() > 1) {
            throw address.failure(SqlState.INVALID_ARGUMENT, "it names more than one server", null);
        } else if (!address.path().stream().allMatch(name -> name.matches("\\p{ASCII}+"))) {
            throw address.failure(SqlState.NOT_SUPPORTED, "Iggy's client garbles names that are not ASCII", null);
        }
        String server = address.servers().get(0);
        int colon = server.lastIndexOf(':');
        var builder = new AsyncIggyTcpClientBuilder()
                .host(server.substring(0, colon))
                .port(Integer.valueOf(server.substring(colon + 1)))
                .credentials(
                        credential(address, "user", "IGGY_USERNAME"), credential(address, "password", "IGGY_PASSWORD"))
                .tls(Boolean.parseBoolean(tls) || settings.containsKey("tls.certificate"));
        Optional.ofNullable(settings.get("tls.certificate")).ifPresent(builder::tlsCertificate);
        return builder.build();
    }

    private static String credential(TopicAddress address, String setting, String variable) {
        return Optional.ofNullable(address.settings().getOrDefault(setting, System.getenv(variable)))
                .orElseThrow(() -> address.failure(
                        SqlState.NOT_AUTHENTICATED,
                        "it needs a %s. Set %s, or write user:password@ before the host".formatted(setting, variable),
                        null));
    }

    /** The client takes note of a login only after it has told of it, and refuses requests until then. */
    private void logIn() {
        try {
            await(client.login());
        } catch (GrowlerException e) {
            // A server of 0.9 waits for a header of 256 bytes, and hangs up if it gets one that is not its own.
            throw e.state() == SqlState.CANNOT_CONNECT
                    ? new GrowlerException(
                            e.state(),
                            e.getMessage()
                                    + ". If the server is Iggy 0.9 or later, it is not supported: Growler speaks only the wire protocol of Iggy 0.8",
                            e)
                    : e;
        }
        var patience = new SourceTimeouts(address, checkCancelled);
        while (await(client.topics()
                .getTopic(stream, topic)
                .handle((found, failure) ->
                        failure != null && failure.getCause() instanceof IggyNotConnectedException))) {
            patience.check();
        }
    }

    @Override
    public List<Partition> partitions() {
        return await(client.topics().getTopic(stream, topic)).orElseThrow(() -> unknown(null)).partitions().stream()
                .map(partition -> {
                    int number = Math.toIntExact(partition.id());
                    long last = partition.currentOffset().longValueExact();
                    // The current offset is 0 both before the first message and at it.
                    long end = last == 0 && partition.messagesCount().signum() == 0 ? 0 : last + 1;
                    long created = partition.createdAt().longValueExact();
                    var log = new IggyPartition(created, end, (from, count) -> poll(number, from, count));
                    listed.put(number, log);
                    return new Partition(
                            number,
                            "iggy:///%s/%d".formatted(String.join("/", address.path()), number),
                            String.valueOf(created),
                            log.first(),
                            end,
                            log);
                })
                .toList();
    }

    @Override
    public Cursor read(Partition partition, Cursor from, Predicate<Message> visitor) {
        return requireNonNull(listed.get(partition.number()))
                .read(from, partition.end(), visitor, offset -> missing(offset, partition));
    }

    /** The client's threads end by themselves, a little later. */
    @Override
    public void close() {
        var unused = client.close();
    }

    private List<org.apache.iggy.message.Message> poll(int partition, PollingStrategy from, long count) {
        checkCancelled.run();
        return await(client.messages()
                        .pollMessages(
                                stream, topic, Optional.of((long) partition), Consumer.of(0L), from, count, false))
                .messages();
    }

    private <T> T await(Future<T> answer) {
        return new SourceTimeouts(address, checkCancelled).await(answer, this::explain);
    }

    private GrowlerException explain(Throwable failure) {
        if (failure instanceof IggyResourceNotFoundException) {
            return unknown(failure);
        } else if (failure instanceof IggyAuthenticationException) {
            return address.failure(SqlState.NOT_AUTHENTICATED, "the server refuses the user or the password", failure);
        } else if (failure instanceof IggyAuthorizationException) {
            return address.failure(
                    SqlState.NOT_PERMITTED, "the user needs the permissions read_topic and poll_messages", failure);
        }
        return address.failure(
                failure instanceof IggyServerException ? SqlState.IO_ERROR : SqlState.CANNOT_CONNECT,
                requireNonNullElse(failure.getMessage(), "the connection was closed"),
                failure);
    }

    private GrowlerException unknown(@Nullable Throwable cause) {
        return address.failure(SqlState.UNKNOWN_OBJECT, "there is no such stream or topic", cause);
    }

    private GrowlerException missing(long offset, Partition partition) {
        return address.failure(
                SqlState.NOT_READY,
                "offset %d of partition %d was deleted while it was being read. Run the load again to learn what is gone"
                        .formatted(offset, partition.number()),
                null);
    }
}
