package dev.growler.addons.kafka;

import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.spi.topic.TopicAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;

/** The client's settings: ours, and those of the options that start with {@code kafka.} */
final class KafkaSettings {
    /** With any other value, a message could be lost or be loaded though it was never committed. */
    private static final Map<String, String> FIXED = Map.of(
            "auto.offset.reset", "none",
            "enable.auto.commit", "false",
            "isolation.level", "read_committed",
            "allow.auto.create.topics", "false");

    private static final Map<String, String> DEFAULTS = Map.of(
            "client.id", "growler",
            "enable.metrics.push", "false",
            // Only what is known to be there is fetched, and a waiting fetch would hold up the next partition's.
            "fetch.max.wait.ms", "10",
            "max.poll.records", "10000",
            "config.providers", "env",
            "config.providers.env.class", EnvVarConfigProvider.class.getName());

    /** Kafka would leave one that is not set as it is written. */
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:(\\w+)}");

    private KafkaSettings() {}

    static Map<String, Object> of(TopicAddress address) {
        for (String key : address.settings().keySet()) {
            if (key.equals("user") || key.equals("password")) {
                throw address.failure(
                        SqlState.INVALID_ARGUMENT, "give the login in the option 'kafka.sasl.jaas.config'", null);
            } else if (FIXED.containsKey(key) || key.equals("bootstrap.servers") || key.startsWith("group.")) {
                throw address.failure(
                        SqlState.INVALID_ARGUMENT,
                        "the option 'kafka.%s' cannot be set, as Growler keeps the position itself".formatted(key),
                        null);
            } else if (!ConsumerConfig.configNames().contains(key) && !key.startsWith("config.providers")) {
                throw address.failure(
                        SqlState.INVALID_ARGUMENT,
                        "Kafka's consumer has no setting " + key + Names.suggestion(key, ConsumerConfig.configNames()),
                        null);
            }
        }
        for (String value : address.settings().values()) {
            VARIABLE.matcher(value)
                    .results()
                    .map(match -> match.group(1))
                    .filter(name -> System.getenv(name) == null)
                    .findFirst()
                    .ifPresent(name -> {
                        throw address.failure(
                                SqlState.INVALID_ARGUMENT, "the environment has no variable " + name, null);
                    });
        }
        String protocol = Names.fold(address.settings().getOrDefault("security.protocol", "plaintext"))
                .strip();
        // The stores of ssl.* also serve a SASL login's requests for a token.
        if (protocol.equals("plaintext")
                && address.settings().keySet().stream().anyMatch(key -> key.startsWith("ssl."))) {
            throw address.failure(
                    SqlState.INVALID_ARGUMENT,
                    "the options that start with kafka.ssl. would be ignored, and the connection would not be encrypted. Set 'kafka.security.protocol' to SSL or SASL_SSL",
                    null);
        }
        var settings = new HashMap<String, Object>(DEFAULTS);
        settings.putAll(address.settings());
        settings.putAll(FIXED);
        settings.put("bootstrap.servers", String.join(",", address.servers()));
        return settings;
    }
}
