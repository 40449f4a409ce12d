package dev.growler.catalog.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.spi.store.StoreOpener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.PropertyUtil;

/** Opens Iceberg's FileIO for each kind of object store. Clients are slow to make, so the process keeps some. */
final class ObjectStores {
    private static final int KEPT = 32;
    private static final Pattern STORAGE_KEY = Pattern.compile("(s3|client|http-client|adls|gcs)\\..*|io-impl");

    private record Key(String scheme, Map<String, String> properties, List<StorageCredential> credentials) {}

    /** One that is dropped may still be in use, and closes itself once it is not. */
    private static final Cache<Key, FileIO> OPEN =
            Caffeine.newBuilder().maximumSize(KEPT).executor(Runnable::run).build();

    private ObjectStores() {}

    static FileIO of(String location, Map<String, String> properties, List<StorageCredential> credentials) {
        var key = new Key(
                Names.fold(location.substring(0, location.indexOf(':'))), needed(properties, credentials), credentials);
        return OPEN.get(key, ObjectStores::open);
    }

    /** Those of a catalog's properties that a store needs. */
    static Map<String, String> needed(Map<String, String> properties, List<StorageCredential> credentials) {
        // A signer, or a refresh of credentials, also needs the catalog's address and token, and is for one table.
        boolean asksCatalog = Stream.concat(
                        Stream.of(properties), credentials.stream().map(StorageCredential::config))
                .flatMap(settings -> settings.keySet().stream())
                .anyMatch(key -> key.matches("s3\\.(remote-signing-enabled|signer.*)|.*refresh-credentials-endpoint"));
        return asksCatalog ? properties : PropertyUtil.filterProperties(properties, STORAGE_KEY.asMatchPredicate());
    }

    private static FileIO open(Key key) {
        var properties = new HashMap<>(key.properties());
        FileIO io = switch (key.scheme()) {
            case "s3", "s3a", "s3n" -> {
                completeS3(properties);
                yield Addons.create("aws", "org.apache.iceberg.aws.s3.S3FileIO", FileIO.class);
            }
            case "abfs", "abfss", "wasb", "wasbs" ->
                Addons.service("azure", StoreOpener.class).open();
            case "gs" -> Addons.create("gcs", "org.apache.iceberg.gcp.gcs.GCSFileIO", FileIO.class);
            default ->
                Addons.create(
                        key.scheme(),
                        Optional.ofNullable(properties.get(CatalogProperties.FILE_IO_IMPL))
                                .filter(name -> !name.startsWith("dev.growler."))
                                .orElseThrow(() -> new GrowlerException(
                                        SqlState.NOT_SUPPORTED,
                                        "Cannot open " + key.scheme()
                                                + ":// addresses: the stores are s3, abfss and gs")),
                        FileIO.class);
        };
        if (io instanceof SupportsStorageCredentials vended) {
            vended.setCredentials(key.credentials());
        }
        return Addons.within(io, () -> {
            io.initialize(properties);
            return io;
        });
    }

    /** The names and habits of PyIceberg, in which catalogs answer too, and shorter waits than Iceberg's minute. */
    private static void completeS3(Map<String, String> properties) {
        Optional.ofNullable(properties.get("s3.region")).ifPresent(region -> properties.put("client.region", region));
        if (!properties.getOrDefault("s3.endpoint", "http://").matches("(?i)https?://.*")) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT, "The property s3.endpoint must start with https:// or http://");
        }
        if (properties.containsKey("s3.endpoint")) {
            properties.putIfAbsent(
                    "s3.path-style-access",
                    String.valueOf(!Boolean.parseBoolean(properties.get("s3.force-virtual-addressing"))));
            properties.putIfAbsent("client.region", System.getenv().getOrDefault("AWS_REGION", "us-east-1"));
        }
        if ("S3V4RestSigner".equals(properties.get("s3.signer"))) {
            properties.putIfAbsent("s3.remote-signing-enabled", "true");
        }
        if (Boolean.parseBoolean(properties.get("s3.anonymous"))) {
            properties.put(
                    "client.credentials-provider",
                    "software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider");
        }
        if (!Folders.deletesUnder(properties)) {
            // That keeps a table's files from us. What a failed statement wrote was never the table's.
            properties.remove("s3.delete-enabled");
        }
        properties.putIfAbsent("http-client.apache.socket-timeout-ms", "8000");
        properties.putIfAbsent("http-client.apache.connection-timeout-ms", "8000");
        properties.putIfAbsent("s3.retry.num-retries", "4");
        properties.putIfAbsent("s3.retry.min-wait-ms", "200");
        properties.putIfAbsent("s3.retry.max-wait-ms", "4000");
    }
}
