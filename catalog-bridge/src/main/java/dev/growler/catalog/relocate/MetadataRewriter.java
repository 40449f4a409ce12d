package dev.growler.catalog.relocate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.RelocatedFileIO;
import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.LooseTables;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/**
 * Gives a table or a view that has moved new metadata, which names its files where they lie now. It only adds files,
 * so the old metadata holds until the catalog is switched over.
 */
public final class MetadataRewriter {
    private static final Pattern VERSION = Pattern.compile(".*/v?(\\d{1,9})[-.][^/]*");

    private final FileIO io;
    private final Relocation move;

    public MetadataRewriter(FileIO io, Relocation move) {
        this.io = io;
        this.move = move;
    }

    /** Gives the new metadata file, unless the table has stayed behind. */
    public Optional<String> table(String file) {
        TableMetadata table = LooseTables.read(io, move.apply(file));
        if (!move.carries(table.location())) {
            return Optional.empty();
        }
        ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(table), ObjectNode.class::cast);
        String location = move.apply(table.location());
        Map<String, String> properties = properties(table.properties());
        if (AdoptedFiles.exist(table)) {
            AdoptedFiles.write(
                    AdoptedFiles.read(table, new RelocatedFileIO(io, move)).stream()
                            .map(move::apply)
                            .toList(),
                    properties);
        }
        String metadataFolder =
                properties.getOrDefault(TableProperties.WRITE_METADATA_LOCATION, location + "/metadata");
        String dataFolder = properties.getOrDefault(TableProperties.WRITE_DATA_LOCATION, location + "/data");
        var manifests = new ManifestRewriter(io, move, metadataFolder, new DeleteRewriter(io, move, dataFolder));

        json.put("location", location);
        json.set("properties", JsonUtil.mapper().valueToTree(properties));
        // The earlier metadata files all point at the old place.
        json.remove("metadata-log");
        json.path("snapshots").forEach(snapshot -> rewrite((ObjectNode) snapshot, manifests));
        for (String kind : List.of("statistics", "partition-statistics")) {
            json.path(kind).forEach(entry -> replace((ObjectNode) entry, "statistics-path", move::apply));
        }
        String next = nextFile(metadataFolder, file);
        TableMetadataParser.write(TableMetadataParser.fromJson(json), io.newOutputFile(next));
        return Optional.of(next);
    }

    /** A view has no files but its metadata, so even one that lay outside can come along, into the given folder. */
    public String view(String file, Supplier<String> folderIfOutside) {
        ViewMetadata view = ViewMetadataParser.read(io, move.apply(file));
        String location = move.carries(view.location()) ? move.apply(view.location()) : folderIfOutside.get();
        Map<String, String> properties = properties(view.properties());
        ObjectNode json = JsonUtil.parse(ViewMetadataParser.toJson(view), ObjectNode.class::cast);
        json.put("location", location);
        json.set("properties", JsonUtil.mapper().valueToTree(properties));
        String next = nextFile(
                properties.getOrDefault(TableProperties.WRITE_METADATA_LOCATION, location + "/metadata"), file);
        ViewMetadataParser.write(ViewMetadataParser.fromJson(json), io.newOutputFile(next));
        return next;
    }

    /** A folder that has stayed behind is the original's: the table gives up writing to it, and so deleting from it. */
    private Map<String, String> properties(Map<String, String> old) {
        var properties = new HashMap<>(old);
        for (String key : TableFolders.PROPERTIES) {
            properties.computeIfPresent(key, (name, folder) -> move.carries(folder) ? move.apply(folder) : null);
        }
        return properties;
    }

    private static void rewrite(ObjectNode snapshot, ManifestRewriter manifests) {
        replace(
                snapshot,
                "manifest-list",
                list -> manifests.list(list, snapshot.path("snapshot-id").asLong()));
        // Version 1 may name the manifests here.
        if (snapshot.get("manifests") instanceof ArrayNode named) {
            for (int i = 0; i < named.size(); i++) {
                named.set(i, manifests.manifest(named.get(i).asText()).location());
            }
        }
    }

    private static void replace(ObjectNode object, String field, UnaryOperator<String> change) {
        if (object.hasNonNull(field)) {
            object.put(field, change.apply(object.get(field).asText()));
        }
    }

    private static String nextFile(String folder, String previous) {
        Matcher version = VERSION.matcher(previous);
        int next = version.matches() ? Integer.parseInt(version.group(1)) + 1 : 0;
        return String.format(Locale.ROOT, "%s/%05d-%s.metadata.json", folder, next, UUID.randomUUID());
    }
}
