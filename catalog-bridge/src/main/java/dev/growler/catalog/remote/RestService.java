package dev.growler.catalog.remote;

import java.util.Map;
import org.apache.iceberg.CatalogProperties;

/** The hosted REST catalogs that differ from the specification in ways that their answers do not tell beforehand. */
enum RestService {
    GLUE,
    S3_TABLES,
    UNITY,
    OTHER;

    /** Glue's endpoint also serves table buckets, which follow the rules of S3 Tables. */
    static RestService of(Map<String, String> properties) {
        return switch (properties.getOrDefault("rest.signing-name", "")) {
            case "s3tables" -> S3_TABLES;
            case "glue" ->
                properties
                                .getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "")
                                .contains("s3tablescatalog")
                        ? S3_TABLES
                        : GLUE;
            default -> properties.getOrDefault(CatalogProperties.URI, "").contains("/unity-catalog/") ? UNITY : OTHER;
        };
    }

    /** AWS's catalogs have one level of schemas, stage no creation, and commit one table at a time. */
    boolean isAws() {
        return this == GLUE || this == S3_TABLES;
    }
}
