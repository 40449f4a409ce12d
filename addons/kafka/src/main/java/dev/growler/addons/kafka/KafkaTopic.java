package dev.growler.addons.kafka;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.topic.SourceTimeouts;
import dev.growler.spi.topic.Topic;
import dev.growler.spi.topic.TopicAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads a topic without a consumer group, and of its transactions only those that are committed. */
public final class KafkaTopic implements Topic {
    public static final class Opener implements Topic.Opener {
        @Override
        public String name() {
            return "kafka";
        }

        @Override
        public Topic open(TopicAddress address, Runnable checkCancelled) {
            return new KafkaTopic(address, checkCancelled);
        }
    }

    private final TopicAddress address;
    private final Runnable checkCancelled;
    private final Map<String, Object> settings;
    private final Admin admin;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private @Nullable String cluster;

    private KafkaTopic(TopicAddress address, Runnable checkCancelled) {
        this.address = address;
        this.checkCancelled = checkCancelled;
        this.settings = KafkaSettings.of(address);
        try {
            this.admin = Admin.create(settings);
        } catch (KafkaException e) {
            throw explain(address, e);
        }
    }

    @Override
    public List<Partition> partitions() {
        if (cluster == null) {
            cluster = await(admin.describeCluster().clusterId());
        }
        TopicDescription topic = requireNonNull(
                await(admin.describeTopics(List.of(address.topic())).allTopicNames())
                        .get(address.topic()));
        List<TopicPartition> all = topic.partitions().stream()
                .map(partition -> new TopicPartition(address.topic(), partition.partition()))
                .toList();
        String identity = topic.topicId().toString();
        ListOffsetsResult firsts = offsets(all, OffsetSpec.earliest());
        ListOffsetsResult ends = offsets(all, OffsetSpec.latest());
        return all.stream()
                .map(partition -> new Partition(
                        partition.partition(),
                        "kafka://%s/%s/%d".formatted(cluster, partition.topic(), partition.partition()),
                        identity,
                        await(firsts.partitionResult(partition)).offset(),
                        await(ends.partitionResult(partition)).offset(),
                        (earlier, cursor) ->
                                earlier.equals(identity) ? Optional.empty() : Optional.of(Continuity.MADE_ANEW)))
                .toList();
    }

    @Override
    public Cursor read(Partition partition, Cursor from, Predicate<Message> visitor) {
        return Cursor.at(consume(partition, from.offset(), visitor));
    }

    private long consume(Partition partition, long from, Predicate<Message> visitor) {
        var assigned = new TopicPartition(address.topic(), partition.number());
        try {
            if (consumer == null) {
                consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            }
            consumer.assign(List.of(assigned));
            consumer.seek(assigned, from);
            var patience = new SourceTimeouts(address, checkCancelled);
            // Compaction and the marks of transactions leave offsets without a message, so only the position tells the
            // end.
            for (long position = from; position < partition.end(); patience.check()) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(SourceTimeouts.STEP)) {
                    if (record.offset() >= partition.end()) {
                        return partition.end();
                    } else if (!visitor.test(new Message(
                            record.offset(), Optional.ofNullable(record.value()).map(ByteBuffer::wrap)))) {
                        return record.offset() + 1;
                    }
                }
                long reached = consumer.position(assigned, SourceTimeouts.LIMIT);
                patience = reached > position ? new SourceTimeouts(address, checkCancelled) : patience;
                position = reached;
            }
            return partition.end();
        } catch (KafkaException e) {
            throw explain(address, e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private ListOffsetsResult offsets(List<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
    }

    private <T> T await(Future<T> answer) {
        return new SourceTimeouts(address, checkCancelled).await(answer, failure -> explain(address, failure));
    }

    private static GrowlerException explain(TopicAddress address, Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = String.valueOf(root.getMessage()).replaceFirst("\\.$", "");
        if (Stream.of(root.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
            // Its own message quotes a part, which may be the password.
            return address.failure(
                    SqlState.INVALID_ARGUMENT, "the option 'kafka.sasl.jaas.config' is not valid JAAS", null);
        } else if (failure instanceof UnknownTopicOrPartitionException) {
            return address.failure(SqlState.UNKNOWN_OBJECT, "there is no such topic", failure);
        } else if (failure instanceof SslAuthenticationException) {
            return address.failure(
                    SqlState.NOT_AUTHENTICATED,
                    "TLS with the broker failed: " + reason
                            + ". Its certificate must name its host, and be signed by an authority in 'kafka.ssl.truststore.location' or in Java's own store",
                    failure);
        } else if (failure instanceof AuthenticationException) {
            return address.failure(
                    SqlState.NOT_AUTHENTICATED,
                    reason + ". Check the login, and the options that start with kafka.",
                    failure);
        } else if (failure instanceof AuthorizationException) {
            return address.failure(
                    SqlState.NOT_PERMITTED, reason + ". The user needs Describe and Read on the topic", failure);
        } else if (failure instanceof OffsetOutOfRangeException) {
            return address.failure(
                    SqlState.NOT_READY,
                    "messages were deleted while they were being read. Run the load again to learn which",
                    failure);
        }
        boolean passing = failure instanceof RetriableException || reason.startsWith("No resolvable bootstrap");
        return address.failure(passing ? SqlState.CANNOT_CONNECT : SqlState.IO_ERROR, reason, failure);
    }
}
