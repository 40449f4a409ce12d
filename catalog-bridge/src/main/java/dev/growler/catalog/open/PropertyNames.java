package dev.growler.catalog.open;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.util.PropertyUtil;

/** Tells a catalog's properties from the engine's, and puts PyIceberg's names into those of Iceberg's Java library. */
public final class PropertyNames {
    private static final Pattern KNOWN = Pattern.compile(
            "(s3|glue|client|http-client|rest|header|auth|adls|gcs|gcp|hive|hadoop|jdbc|lock|signer|table-override|view-default|view-override)\\..+"
                    + "|(rest|token|oauth2|lock)-.+|uri|warehouse|prefix|catalog-name|credential|token|scope|audience|resource|user|password"
                    + "|io-impl|py-io-impl|scan-planning-mode|ssl\\.cabundle|namespace-separator|view-endpoints-supported|table_location_layout|register_new_tables");

    private static final Map<String, List<String>> ALIASES = Map.ofEntries(
            Map.entry("client.access-key-id", List.of("s3.access-key-id", "glue.access-key-id", "rest.access-key-id")),
            Map.entry(
                    "client.secret-access-key",
                    List.of("s3.secret-access-key", "glue.secret-access-key", "rest.secret-access-key")),
            Map.entry("client.session-token", List.of("s3.session-token", "glue.session-token", "rest.session-token")),
            Map.entry("client.role-arn", List.of("client.assume-role.arn")),
            Map.entry("s3.role-arn", List.of("client.assume-role.arn")),
            Map.entry("s3.role-session-name", List.of("client.assume-role.session-name")),
            Map.entry("s3.proxy-uri", List.of("http-client.proxy-endpoint")),
            Map.entry("adls.account-name", List.of("adls.auth.shared-key.account.name")),
            Map.entry("adls.account-key", List.of("adls.auth.shared-key.account.key")),
            Map.entry("auth.oauth2.token_url", List.of("oauth2-server-uri")),
            Map.entry("auth.oauth2.scope", List.of("scope")),
            Map.entry("auth.basic.username", List.of("rest.auth.basic.username")),
            Map.entry("auth.basic.password", List.of("rest.auth.basic.password")));

    /** The properties that mean something to some kinds of catalog only. */
    private static final Map<Pattern, Set<CatalogTarget.Kind>> USERS = Map.of(
            Pattern.compile(
                    "(rest|token|oauth2)[.-].+|(header|auth)\\..+|prefix|credential|token|scope|audience|resource"
                            + "|namespace-separator|view-endpoints-supported|scan-planning-mode|ssl\\.cabundle"),
            Set.of(CatalogTarget.Kind.REST),
            Pattern.compile("jdbc\\..+"),
            Set.of(CatalogTarget.Kind.POSTGRESQL, CatalogTarget.Kind.MYSQL),
            Pattern.compile("hive\\..+"),
            Set.of(CatalogTarget.Kind.HIVE),
            Pattern.compile("glue\\..+"),
            Set.of(CatalogTarget.Kind.GLUE, CatalogTarget.Kind.REST),
            Pattern.compile("(table-override|view-default|view-override|lock)\\..+|lock-.+"),
            Set.of(CatalogTarget.Kind.REST, CatalogTarget.Kind.GLUE, CatalogTarget.Kind.HIVE));

    private static final Pattern FLAG = Pattern.compile("register_new_tables|rest\\.[a-z0-9-]+-enabled");

    private PropertyNames() {}

    /** Refuses a property that this kind of catalog would pass over. A tool's empty field is no property. */
    static void checkUsed(Map<String, String> given, CatalogTarget.Kind kind) {
        PropertyUtil.filterProperties(
                        given, key -> !requireNonNull(given.get(key)).isEmpty())
                .forEach((key, value) -> {
                    if (USERS.entrySet().stream()
                            .anyMatch(users -> users.getKey().matcher(key).matches()
                                    && !users.getValue().contains(kind))) {
                        throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "The property %s means nothing to a %s catalog"
                                        .formatted(key, Names.fold(kind.name())));
                    } else if (FLAG.matcher(key).matches() && !Names.fold(value).matches("true|false")) {
                        throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "The property %s takes true or false, not %s".formatted(key, value));
                    }
                });
    }

    public static boolean isCatalogs(String key) {
        return KNOWN.matcher(key).matches();
    }

    /** Where both names are given, Iceberg's wins. */
    static Map<String, String> forIceberg(Map<String, String> given) {
        var all = new HashMap<>(given);
        given.forEach(
                (key, value) -> ALIASES.getOrDefault(key, List.of()).forEach(name -> all.putIfAbsent(name, value)));
        if (Boolean.parseBoolean(all.remove("rest.sigv4-enabled"))) {
            all.putIfAbsent("rest.auth.type", "sigv4");
        }
        if ("basic".equals(all.get("auth.type"))) {
            all.putIfAbsent("rest.auth.type", "basic");
        }
        if (all.containsKey("auth.oauth2.client_secret")) {
            all.putIfAbsent(
                    "credential",
                    all.getOrDefault("auth.oauth2.client_id", "") + ":" + all.get("auth.oauth2.client_secret"));
        }
        if (all.containsKey("adls.sas-token") && all.containsKey("adls.account-name")) {
            all.putIfAbsent(
                    "adls.sas-token." + all.get("adls.account-name") + ".dfs.core.windows.net",
                    all.get("adls.sas-token"));
        }
        if (!all.containsKey("adls.auth.shared-key.account.key")) {
            all.remove("adls.auth.shared-key.account.name");
        }
        if (all.containsKey("client.assume-role.arn")) {
            all.putIfAbsent("client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory");
            Stream.of("s3.region", "client.region")
                    .filter(all::containsKey)
                    .forEach(key -> all.putIfAbsent("client.assume-role.region", all.get(key)));
        }
        return all;
    }
}
