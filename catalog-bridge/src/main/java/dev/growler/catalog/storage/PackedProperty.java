package dev.growler.catalog.storage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/**
 * JSON that a table keeps in its properties: the one place that every catalog stores, and no engine's upkeep clears.
 * Each writing takes new keys and removes those that it has read. A REST catalog applies a commit key by key, so the
 * writings of two rivals then both stay, and the next reader gets both.
 */
public record PackedProperty(String name) {
    private static final String PREFIX = "growler.packed.";
    /** Hive's metastore holds values of up to 32,672 characters. */
    private static final int CHUNK = 30_000;

    public static boolean isChunk(String key) {
        return key.startsWith(PREFIX);
    }

    public boolean isIn(Map<String, String> properties) {
        return !keys(properties).isEmpty();
    }

    public List<JsonNode> read(Map<String, String> properties) {
        Map<String, String> writings = keys(properties).stream()
                .sorted()
                .collect(Collectors.groupingBy(
                        key -> key.substring(0, key.lastIndexOf('.')),
                        TreeMap::new,
                        Collectors.mapping(properties::get, Collectors.joining())));
        return writings.values().stream().map(this::unpack).toList();
    }

    public TableMetadata write(JsonNode json, TableMetadata table) {
        return TableMetadata.buildFrom(table)
                .removeProperties(keys(table.properties()))
                .setProperties(chunks(json))
                .build();
    }

    public void write(JsonNode json, Map<String, String> properties) {
        properties.keySet().removeAll(keys(properties));
        properties.putAll(chunks(json));
    }

    public Set<String> keys(Map<String, String> properties) {
        return properties.keySet().stream()
                .filter(key -> key.startsWith(PREFIX + name + "."))
                .collect(Collectors.toSet());
    }

    private Map<String, String> chunks(JsonNode json) {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            JsonUtil.mapper().writeValue(out, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String text = Base64.getEncoder().encodeToString(bytes.toByteArray());
        long writing = ThreadLocalRandom.current().nextLong();
        var chunks = new HashMap<String, String>();
        for (int at = 0; at < text.length(); at += CHUNK) {
            chunks.put(
                    String.format(Locale.ROOT, "%s%s.%016x.%05d", PREFIX, name, writing, at / CHUNK),
                    text.substring(at, Math.min(at + CHUNK, text.length())));
        }
        return chunks;
    }

    private JsonNode unpack(String text) {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return JsonUtil.mapper().readTree(in.readAllBytes());
        } catch (IOException | IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.DAMAGED_TABLE,
                    "The table's properties %s%s.* have been changed by another program. Restore them from an earlier metadata file"
                            .formatted(PREFIX, name),
                    e);
        }
    }
}
