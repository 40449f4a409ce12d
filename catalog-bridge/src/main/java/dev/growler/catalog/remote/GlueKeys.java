package dev.growler.catalog.remote;

import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** The keys that PyIceberg's {@code glue.*} properties give, for which Iceberg's Java library has no names. */
public record GlueKeys(AwsCredentials resolveCredentials) implements AwsCredentialsProvider {
    /** Iceberg calls it by name. */
    public static AwsCredentialsProvider create(Map<String, String> keys) {
        String id = keys.getOrDefault("access-key-id", "");
        String secret = keys.getOrDefault("secret-access-key", "");
        String token = keys.get("session-token");
        return new GlueKeys(
                token == null
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(id, secret, token));
    }
}
