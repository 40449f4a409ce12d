package dev.growler.catalog.remote;

import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.table.ServerPlans;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table's operations, with its storage as a connection holds it. */
record HeldOperations(TableOperations operations, FileIO io, Optional<ServerPlans> plans) implements TableOperations {
    @Override
    public TableMetadata current() {
        return Addons.within(operations, operations::current);
    }

    @Override
    public TableMetadata refresh() {
        return Addons.within(operations, operations::refresh);
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        operations.commit(base, metadata);
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return operations.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return operations.locationProvider();
    }
}
