package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Sends each location to the storage of its scheme. Nothing of a cloud's library is loaded until one is used. */
public class RoutingFileIO implements FileIO, Folders, SupportsStorageCredentials {
    private static final long serialVersionUID = 1L;
    private static final LocalFileIO LOCAL = new LocalFileIO();

    /** These only say how credentials are found. */
    private static final Pattern NO_CREDENTIAL = Pattern.compile(".*-(provider|enabled)|header\\.X-Iceberg-.+");

    private boolean isWithheld;
    private Map<String, String> properties;
    private List<StorageCredential> credentials = List.of();
    private transient @Nullable Map<String, FileIO> stores;

    public RoutingFileIO(Map<String, String> properties) {
        this.properties = Map.copyOf(properties);
    }

    @Override
    public void initialize(Map<String, String> given) {
        properties = Map.copyOf(given);
    }

    @Override
    public InputFile newInputFile(String location) {
        return storeOf(location).newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return storeOf(location).newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return storeOf(location).newOutputFile(location);
    }

    /** An object store has no folders to delete. */
    @Override
    public void deleteFile(String location) {
        if (LocalPaths.isLocal(location) || !location.endsWith("/")) {
            storeOf(location).deleteFile(location);
        }
    }

    @Override
    public List<FolderEntry> list(String folder) {
        if (LocalPaths.isLocal(folder)) {
            return LOCAL.list(folder);
        }
        String prefix = LocationUtil.stripTrailingSlash(folder) + "/";
        var children = new TreeMap<String, FolderEntry>();
        for (FolderEntry file : listAll(folder)) {
            int slash = file.location().indexOf('/', prefix.length());
            FolderEntry child = slash < 0
                    ? file
                    : new FolderEntry(file.location().substring(0, slash), true, file.modifiedMillis(), 0);
            children.merge(
                    child.location() + child.isFolder(),
                    child,
                    (one, other) -> one.modifiedMillis() > other.modifiedMillis() ? one : other);
        }
        return List.copyOf(children.values());
    }

    @Override
    public List<FolderEntry> listAll(String folder) {
        return LocalPaths.isLocal(folder)
                ? LOCAL.listAll(folder)
                : startingWith(LocationUtil.stripTrailingSlash(folder) + "/");
    }

    @Override
    public List<FolderEntry> startingWith(String prefix) {
        // Some tools leave an empty object for each folder.
        return objects(prefix).stream()
                .filter(file -> !file.location().endsWith("/"))
                .toList();
    }

    private List<FolderEntry> objects(String prefix) {
        if (!(storeOf(prefix) instanceof SupportsPrefixOperations store)) {
            throw new GrowlerException(SqlState.NOT_SUPPORTED, "The files of this storage cannot be listed");
        }
        String bucket = bucketOf(prefix);
        if (bucket.matches("(?i)s3[an]?://.*")) {
            return S3Listing.of(store, bucket, prefix);
        }
        var files = new ArrayList<FolderEntry>();
        for (FileInfo file : store.listPrefix(prefix)) {
            files.add(new FolderEntry(file.location(), false, file.createdAtMillis(), file.size()));
        }
        return files;
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = List.copyOf(vended);
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    /** For another process: without the catalog's secrets, and with the settings for S3 that this one has in its environment. */
    RoutingFileIO portable(boolean withCredentials) {
        var all = new HashMap<>(ObjectStores.needed(properties, credentials));
        BiConsumer<String, String> inherit = (key, variable) ->
                Optional.ofNullable(System.getenv(variable)).ifPresent(value -> all.putIfAbsent(key, value));
        inherit.accept("client.region", "AWS_REGION");
        if (all.keySet().stream()
                .noneMatch(
                        key -> key.matches(
                                "s3\\.(access-key-id|anonymous|signer|remote-signing-enabled)|client\\.(credentials-provider|assume-role.*)"))) {
            inherit.accept("s3.access-key-id", "AWS_ACCESS_KEY_ID");
            inherit.accept("s3.secret-access-key", "AWS_SECRET_ACCESS_KEY");
            inherit.accept("s3.session-token", "AWS_SESSION_TOKEN");
        }
        var copy = new RoutingFileIO(all);
        copy.setCredentials(credentials);
        if (isWithheld || (!withCredentials && copy.hasCredentials())) {
            // Work on local files needs none, so only the use of a store is refused.
            copy = new RoutingFileIO(Map.of());
            copy.isWithheld = true;
        }
        return copy;
    }

    private boolean hasCredentials() {
        return !credentials.isEmpty()
                || properties.entrySet().stream()
                        .filter(property ->
                                !NO_CREDENTIAL.matcher(property.getKey()).matches())
                        .anyMatch(property -> property.getKey()
                                        .matches(
                                                "header\\..+|gcs\\.(en|de)cryption-key|client\\.credentials-provider\\..+")
                                || !Secrets.shown(property.getKey(), property.getValue())
                                        .equals(property.getValue()));
    }

    private FileIO storeOf(String location) {
        return LocalPaths.isLocal(location) ? LOCAL : objectStoreOf(location);
    }

    private synchronized FileIO objectStoreOf(String location) {
        if (isWithheld) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Tasks need credentials for %s, which Spark would send unencrypted. Set spark.authenticate, spark.network.crypto.enabled and spark.io.encryption.enabled to true or, if no one else can read the cluster's network and disks, spark.growler.trustedNetwork"
                            .formatted(bucketOf(location)));
        }
        if (stores == null) {
            stores = new HashMap<>();
        }
        return stores.computeIfAbsent(bucketOf(location), bucket -> ObjectStores.of(location, properties, credentials));
    }

    private static String bucketOf(String location) {
        int end = location.indexOf('/', location.indexOf(':') + "://".length());
        return end < 0 ? location : location.substring(0, end);
    }
}
