package dev.growler.catalog.open;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The properties that the clients of stores and catalogs read. They pass over any other in silence, so a misspelt
 * {@code s3.endpoint} would send the data to AWS, and a misspelt {@code s3.sse.type} would leave it unencrypted.
 */
final class LibraryKeys {
    private static final Pattern FAMILIES = Pattern.compile(
            "(adls|auth|client|gcp|gcs|glue|http-client|lock|rest|s3|signer)\\..+|(lock|oauth2|rest|token)-.+");

    /** One that ends with a dot is a prefix. They are written out, as the add-ons that declare some may be absent. */
    private static final List<String> KEYS = List.of("""
            adls.account-key adls.account-name adls.auth.shared-key.account.key adls.auth.shared-key.account.name
            adls.connection-string. adls.read.block-size-bytes adls.refresh-credentials-enabled
            adls.refresh-credentials-endpoint adls.sas-token adls.sas-token-expires-at-ms. adls.sas-token. adls.token
            adls.token-credential-provider adls.token-credential-provider. adls.write.block-size-bytes
            auth.basic.password auth.basic.username auth.oauth2.client_id auth.oauth2.client_secret auth.oauth2.scope
            auth.oauth2.token_url auth.session-timeout-ms auth.type
            client.access-key-id client.assume-role.arn client.assume-role.external-id client.assume-role.region
            client.assume-role.session-name client.assume-role.tags. client.assume-role.timeout-sec
            client.credentials-provider client.credentials-provider. client.factory client.legacy-md5-plugin-enabled
            client.pool.cache.eviction-interval-ms client.refresh-credentials-enabled
            client.refresh-credentials-endpoint client.region client.role-arn client.secret-access-key
            client.session-token
            gcp.auth.credentials-json gcp.auth.credentials-path gcp.auth.scopes
            gcs.analytics-core. gcs.channel.read.chunk-size-bytes gcs.channel.write.chunk-size-bytes
            gcs.client-lib-token gcs.decryption-key gcs.delete.batch-size gcs.encryption-key gcs.impersonate.delegates
            gcs.impersonate.lifetime-seconds gcs.impersonate.scopes gcs.impersonate.service-account gcs.no-auth
            gcs.oauth2.refresh-credentials-enabled gcs.oauth2.refresh-credentials-endpoint gcs.oauth2.token
            gcs.oauth2.token-expires-at gcs.project-id gcs.service.host gcs.user-project
            glue.access-key-id glue.account-id glue.endpoint glue.id glue.lakeformation-enabled glue.region
            glue.secret-access-key glue.session-token glue.skip-archive glue.skip-name-validation
            http-client.apache.connection-acquisition-timeout-ms http-client.apache.connection-max-idle-time-ms
            http-client.apache.connection-time-to-live-ms http-client.apache.connection-timeout-ms
            http-client.apache.expect-continue-enabled http-client.apache.max-connections
            http-client.apache.socket-timeout-ms http-client.apache.tcp-keep-alive-enabled
            http-client.apache.use-idle-connection-reaper-enabled http-client.proxy-endpoint
            http-client.proxy-use-environment-variable-values http-client.proxy-use-system-property-values
            http-client.type http-client.urlconnection.connection-timeout-ms http-client.urlconnection.socket-timeout-ms
            lock-impl lock.acquire-interval-ms lock.acquire-timeout-ms lock.heartbeat-interval-ms lock.heartbeat-threads
            lock.heartbeat-timeout-ms lock.table
            oauth2-server-uri token-exchange-enabled token-expires-in-ms token-refresh-enabled
            rest-metrics-reporting-enabled rest-page-size rest-referenced-by rest-scan-plan-id
            rest-scan-planning.poll-num-retries rest-scan-planning.poll-timeout-ms
            rest-table-cache.expire-after-write-ms rest-table-cache.max-entries
            rest.access-key-id rest.auth.basic.password rest.auth.basic.username rest.auth.sigv4.delegate-auth-type
            rest.auth.type rest.client.connection-timeout-ms rest.client.connections-per-route
            rest.client.max-connections rest.client.max-retries rest.client.proxy.hostname rest.client.proxy.password
            rest.client.proxy.port rest.client.proxy.username rest.client.socket-timeout-ms
            rest.client.tls.configurer-impl rest.client.user-agent rest.remote-signing.config
            rest.remote-signing.endpoint rest.secret-access-key rest.server-purge-enabled rest.session-token
            rest.signing-name rest.signing-region rest.sigv4-enabled rest.stage-create-enabled rest.transactions-enabled
            s3.acceleration-enabled s3.access-grants.enabled s3.access-grants.fallback-to-iam s3.access-key-id
            s3.access-points. s3.acl s3.analytics-accelerator. s3.anonymous s3.checksum-enabled
            s3.chunked-encoding-enabled s3.client-factory-impl s3.cross-region-access-enabled s3.crt.enabled
            s3.crt.max-concurrency s3.delete-enabled s3.delete.batch-size s3.delete.num-threads s3.delete.tags.
            s3.directory-bucket.list-prefix-as-directory s3.dualstack-enabled s3.endpoint s3.force-virtual-addressing
            s3.multipart.num-threads s3.multipart.part-size-bytes s3.multipart.threshold s3.path-style-access
            s3.preload-client-enabled s3.proxy-uri s3.region s3.remote-signing-enabled s3.retry.max-wait-ms
            s3.retry.min-wait-ms s3.retry.num-retries s3.role-arn s3.role-session-name s3.secret-access-key
            s3.session-token s3.session-token-expires-at-ms s3.signer s3.sse.key s3.sse.md5 s3.sse.type s3.staging-dir
            s3.use-arn-region-enabled s3.write.namespace-tag-enabled s3.write.storage-class s3.write.table-tag-enabled
            s3.write.tags.
            signer.endpoint signer.uri""".split("\\s", -1));

    /** The most slips by which a name is still taken for a misspelling. */
    private static final int SLIPS = 2;

    private LibraryKeys() {}

    /** Refuses a property that nothing would read. A class of the user's own may read any, but for a misspelling. */
    static void check(Set<String> given, Map<String, String> all) {
        boolean hasOwnClass = Stream.of(
                        "io-impl",
                        "lock-impl",
                        "client.factory",
                        "s3.client-factory-impl",
                        "rest.auth.type",
                        "rest.client.tls.configurer-impl")
                .map(key -> all.getOrDefault(key, ""))
                .anyMatch(name -> name.contains(".") && !name.startsWith("org.apache.iceberg."));
        // PyIceberg's configuration may also hold what only PyIceberg reads.
        for (String key : all.keySet()) {
            if (FAMILIES.matcher(key).matches()
                    && !isRead(key)
                    && ((given.contains(key) && !hasOwnClass) || isMisspelt(key))) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT, "There is no property " + key + Names.suggestion(key, KEYS));
            }
        }
    }

    private static boolean isRead(String key) {
        return KEYS.stream().anyMatch(known -> known.endsWith(".") ? key.startsWith(known) : key.equals(known));
    }

    private static boolean isMisspelt(String key) {
        return KEYS.stream().anyMatch(known -> Names.distance(Names.fold(key), known) <= SLIPS);
    }
}
