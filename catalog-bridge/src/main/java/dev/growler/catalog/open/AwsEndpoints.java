package dev.growler.catalog.open;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;

/** The settings of AWS's two REST catalogs, which follow from a region and a warehouse. Any that is given stays. */
final class AwsEndpoints {
    private static final Pattern BUCKET = Pattern.compile("arn:[\\w-]+:s3tables:([\\w-]+):\\d+:bucket/.+");

    private AwsEndpoints() {}

    /** The service is {@code glue} or {@code s3tables}. */
    static void complete(String service, Map<String, String> properties) {
        Matcher bucket = BUCKET.matcher(properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""));
        if (service.equals("s3tables") && !bucket.matches()) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT,
                    "s3tables-rest: needs the table bucket as its warehouse: arn:aws:s3tables:REGION:ACCOUNT:bucket/NAME");
        }
        String region = Stream.of(
                        bucket.matches() ? bucket.group(1) : null,
                        properties.get("rest.signing-region"),
                        properties.get("glue.region"),
                        properties.get("client.region"),
                        properties.get("s3.region"),
                        System.getenv("AWS_REGION"),
                        System.getenv("AWS_DEFAULT_REGION"))
                .filter(given -> given != null && given.matches("[a-z0-9-]+"))
                .findFirst()
                .orElseThrow(() -> new GrowlerException(
                        SqlState.CANNOT_CONNECT, service + "-rest: needs a region. Set client.region, or AWS_REGION"));
        Map.of(
                        CatalogProperties.URI,
                        "https://%s.%s.amazonaws.com%s/iceberg"
                                .formatted(service, region, region.startsWith("cn-") ? ".cn" : ""),
                        "rest.auth.type",
                        "sigv4",
                        "rest.signing-name",
                        service,
                        "rest.signing-region",
                        region,
                        "client.region",
                        region)
                .forEach(properties::putIfAbsent);
    }
}
