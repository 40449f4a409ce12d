package dev.growler.tests.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Certificates;
import dev.growler.tests.Waits;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class KafkaTest extends TopicContract<KafkaBroker> {
    @Override
    KafkaBroker start() throws IOException {
        return new KafkaBroker();
    }

    @Test
    void loadsOnlyCommittedTransactions() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer =
                broker.producer(Map.of("transactional.id", topic, "compression.type", "zstd"))) {
            producer.initTransactions();
            for (int id = 0; id < 4; id++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(
                                topic, 0, null, "{\"id\": %d}".formatted(id).getBytes(UTF_8)))
                        .get();
                if (id == 1) {
                    producer.abortTransaction();
                } else if (id < 3) {
                    producer.commitTransaction();
                }
            }
            load("t FROM $ WITH (batch_rows = 1)");
            assertThat(warehouse.rows("FROM t ORDER BY id")).containsExactly("0", "2");
            producer.commitTransaction();
        }
        Waits.until(() -> !load("t FROM $").isEmpty() && ids("t").equals("3 3"));
    }

    @Test
    void aTombstoneIsNotPassedOver() throws Exception {
        send(0, numbered(0, 1));
        broker.send(topic, 0, Collections.singletonList(null));
        assertThatThrownBy(() -> load("t FROM $")).hasMessageContaining("tombstone");
    }

    @Test
    void logsIn() throws Exception {
        send(0, numbered(0, 1));
        String guarded = """
                t FROM '%s' WITH ('kafka.security.protocol' = 'SASL_PLAINTEXT', 'kafka.sasl.mechanism' = 'PLAIN',
                'kafka.sasl.jaas.config' = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="ann" password="%s";')
                """;
        assertThatThrownBy(() -> load(guarded.formatted(broker.guardedUrl(topic), "wrong-one")))
                .hasMessageContaining("Invalid username or password")
                .hasMessageNotContaining("wrong-one");
        assertThatThrownBy(() -> load(guarded.formatted(broker.guardedUrl(topic), "a\" stray-word \"")))
                .hasMessageContaining("not valid JAAS")
                .hasMessageNotContaining("stray-word");
        assertThatThrownBy(() -> load(guarded.formatted(broker.guardedUrl(topic), "${env:GROWLER_UNSET}")))
                .hasMessageContaining("no variable GROWLER_UNSET");
        assertThat(load(guarded.formatted(broker.guardedUrl(topic), KafkaBroker.PASSWORD)))
                .containsExactly("main.t 1 0 0 0");
        assertThat(load("t FROM $")).as("the same topic at another address").containsExactly("main.t 0 0 0 0");
        assertThatThrownBy(() -> load("t FROM $ WITH ('kafka.auto.offset.reset' = 'latest')"))
                .hasMessageContaining("cannot be set");
    }

    @Test
    void checksTheBrokersCertificate() throws Exception {
        send(0, numbered(0, 1));
        String pem =
                "t FROM '%s' WITH (follow = %s, 'kafka.security.protocol' = 'SSL', 'kafka.ssl.truststore.type' = 'PEM', 'kafka.ssl.truststore.location' = '%s')";
        Certificates.Authority authority = broker.certificates.authority();
        for (String refused : List.of(
                pem.formatted(
                        broker.tlsUrl(topic),
                        true,
                        broker.certificates.unrelated().certificate()),
                pem.formatted(broker.misnamedUrl(topic), true, authority.certificate()),
                "t FROM '%s' WITH ('kafka.security.protocol' = 'SSL')".formatted(broker.tlsUrl(topic)))) {
            assertThatThrownBy(() -> load(refused))
                    .as(refused)
                    .hasMessageContainingAll("TLS with the broker failed", "kafka.ssl.truststore.location");
        }
        assertThat(load(pem.formatted(broker.tlsUrl(topic), false, authority.certificate())))
                .containsExactly("main.t 1 0 0 0");
        send(0, numbered(1, 2));
        String store =
                "t FROM '%s' WITH (%s'kafka.ssl.truststore.location' = '%s', 'kafka.ssl.truststore.password' = '%s')";
        assertThatThrownBy(() ->
                        load(store.formatted(broker.url(topic), "", authority.trustStore(), Certificates.PASSWORD)))
                .hasMessageContaining("would not be encrypted");
        assertThat(load(store.formatted(
                        broker.tlsUrl(topic),
                        "'kafka.security.protocol' = 'SSL', ",
                        authority.trustStore(),
                        Certificates.PASSWORD)))
                .containsExactly("main.t 1 0 0 0");
    }
}
