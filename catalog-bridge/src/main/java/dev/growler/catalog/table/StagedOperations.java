package dev.growler.catalog.table;

import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;

/** Table operations whose commits only replace metadata in memory. Manifests are written as usual. */
public class StagedOperations implements TableOperations {
    private final FileIO io;
    private TableMetadata current;

    public StagedOperations(TableMetadata metadata, FileIO io) {
        this.current = metadata;
        this.io = io;
    }

    public Table asTable(TableIdentifier id) {
        return new BaseTable(this, id.toString(), report -> {});
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        current = metadata;
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
        String folder = current.property(TableProperties.WRITE_METADATA_LOCATION, current.location() + "/metadata");
        return LocationUtil.stripTrailingSlash(folder) + "/" + fileName;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current.location(), current.properties());
    }
}
