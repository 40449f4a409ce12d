package dev.growler.tests.topics;

import dev.growler.tests.Certificates;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real broker, with the class path that the module in {@code kafka/} lists. A second port wants a login, and two more want TLS. */
final class KafkaBroker implements Broker {
    static final String PASSWORD = "s3cret-word";

    private final Program server = new Program();
    private final int guardedPort = Program.freePort();
    private final int tlsPort = Program.freePort();
    private final int misnamedPort = Program.freePort();
    final Certificates certificates;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    KafkaBroker() throws IOException {
        try {
            certificates = Certificates.in(server.folder.resolve("tls"));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
        Files.writeString(server.folder.resolve("kafka.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%1$s:%3$d
                listeners=PLAINTEXT://%1$s:%2$d,CONTROLLER://%1$s:%3$d,SASL_PLAINTEXT://%1$s:%4$d,SSL://%1$s:%6$d,MISNAMED://%1$s:%7$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SSL:SSL,MISNAMED:SSL
                ssl.keystore.type=PKCS12
                ssl.keystore.location=%8$s
                ssl.keystore.password=%10$s
                listener.name.misnamed.ssl.keystore.location=%9$s
                controller.listener.names=CONTROLLER
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_ann="%5$s";
                log.dirs=data
                log.cleaner.dedupe.buffer.size=2000000
                auto.create.topics.enable=false
                broker.session.timeout.ms=3000
                broker.heartbeat.interval.ms=500
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """.formatted(
                        Program.HOST,
                        server.port,
                        Program.freePort(),
                        guardedPort,
                        PASSWORD,
                        tlsPort,
                        misnamedPort,
                        certificates.loopback().keyStore(),
                        certificates.otherHost().keyStore(),
                        Certificates.PASSWORD));
        server.run(java(
                "kafka.tools.StorageTool", "format", "--cluster-id=" + Uuid.randomUuid(), "-c", "kafka.properties"));
        start();
        admin = Admin.create(Map.of("bootstrap.servers", server.address()));
        producer = producer(Map.of());
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        var all = new HashMap<>(settings);
        all.put("bootstrap.servers", server.address());
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public String url(String topic) {
        return "kafka://" + server.address() + "/" + topic;
    }

    String tlsUrl(String topic) {
        return "kafka://%s:%d/%s".formatted(Program.HOST, tlsPort, topic);
    }

    /** The URL of a port whose certificate is for another host. */
    String misnamedUrl(String topic) {
        return "kafka://%s:%d/%s".formatted(Program.HOST, misnamedPort, topic);
    }

    String guardedUrl(String topic) {
        return "kafka://%s:%d/%s".formatted(Program.HOST, guardedPort, topic);
    }

    @Override
    public void create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
        // The broker learns of it a moment after the controller.
        Waits.until(() -> admin.listTopics().names().get().contains(topic));
        admin.listOffsets(Map.of(new TopicPartition(topic, partitions - 1), OffsetSpec.latest()))
                .all()
                .get();
    }

    @Override
    public void delete(String topic) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        Waits.until(() -> !admin.listTopics().names().get().contains(topic));
    }

    @Override
    public void send(String topic, int partition, List<byte[]> messages) throws Exception {
        List<? extends Future<?>> sent = messages.stream()
                .map(message -> producer.send(new ProducerRecord<>(topic, partition, null, message)))
                .toList();
        for (Future<?> each : sent) {
            each.get();
        }
    }

    @Override
    public void deleteBefore(String topic, int partition, long offset) throws Exception {
        admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    @Override
    public void restart() throws IOException {
        server.kill();
        start();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        server.close();
    }

    private void start() throws IOException {
        server.start(java("kafka.Kafka", "kafka.properties"), () -> true);
    }

    private static List<String> java(String... arguments) throws IOException {
        return Servers.join(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        Files.readString(Path.of("kafka", "target", "classpath.txt"))),
                arguments);
    }
}
