package dev.growler.catalog.remote;

import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.store.CatalogStore;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/** Opens Glue and the Hive Metastore. */
public final class Metastores {
    private Metastores() {}

    public static CatalogStore glue(Map<String, String> given, UnaryOperator<FileIO> hold) {
        var properties = new HashMap<>(given);
        Stream.of("s3.region", "client.region", "glue.region")
                .filter(given::containsKey)
                .forEach(key -> properties.put("client.region", given.get(key)));
        properties.putIfAbsent("http-client.apache.socket-timeout-ms", "10000");
        if (given.containsKey("glue.access-key-id")) {
            properties.putIfAbsent("client.credentials-provider", GlueKeys.class.getName());
            PropertyUtil.propertiesWithPrefix(given, "glue.")
                    .forEach((key, value) -> properties.put("client.credentials-provider." + key, value));
        }
        return open(Addons.create("aws", "org.apache.iceberg.aws.glue.GlueCatalog", Catalog.class), properties, hold);
    }

    public static CatalogStore hive(Map<String, String> properties, UnaryOperator<FileIO> hold) {
        Catalog catalog = Addons.create("hive", "org.apache.iceberg.hive.HiveCatalog", Catalog.class);
        var settings = new HashMap<>(Map.of("hive.metastore.client.socket.timeout", "12s"));
        settings.putAll(PropertyUtil.filterProperties(properties, key -> key.startsWith("hive.")));
        settings.putAll(PropertyUtil.propertiesWithPrefix(properties, "hadoop."));
        Addons.within(catalog, () -> {
            var configuration = new org.apache.hadoop.conf.Configuration();
            settings.forEach(configuration::set);
            ((org.apache.hadoop.conf.Configurable) catalog).setConf(configuration);
            return catalog;
        });
        return open(catalog, properties, hold);
    }

    private static CatalogStore open(Catalog catalog, Map<String, String> given, UnaryOperator<FileIO> hold) {
        var properties = new HashMap<>(given);
        properties.put(CatalogProperties.FILE_IO_IMPL, CatalogFileIO.class.getName());
        return Addons.within(catalog, () -> {
            catalog.initialize(properties.getOrDefault("catalog-name", "default"), properties);
            return new RemoteStore(catalog, properties, hold);
        });
    }
}
