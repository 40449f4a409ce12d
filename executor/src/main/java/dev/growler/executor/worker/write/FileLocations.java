package dev.growler.executor.worker.write;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.WriteLayout;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;

/** Chooses where the files of one write go, as the table's properties say. */
final class FileLocations {
    private static final int LONGEST_FOLDER_NAME = 200;
    private static final int LONGEST_PARTITION_PATH = 600;

    private final LocationProvider provider;
    private final UUID write = UUID.randomUUID();
    private int files;

    FileLocations(WriteLayout layout) {
        if (layout.properties().containsKey(TableProperties.WRITE_LOCATION_PROVIDER_IMPL)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot write to a table with the property %s: Growler runs no class that a table names"
                            .formatted(TableProperties.WRITE_LOCATION_PROVIDER_IMPL));
        }
        this.provider = LocationProviders.locationsFor(layout.location(), layout.properties());
    }

    String next(String suffix) {
        return provider.newDataLocation(name(suffix));
    }

    /** The folders only help people: a file whose partition would make too long a path goes without them. */
    String next(PartitionSpec spec, StructLike partition, String suffix) {
        if (spec.isUnpartitioned()) {
            return next(suffix);
        }
        String folders = spec.partitionToPath(partition);
        boolean fits = folders.length() <= LONGEST_PARTITION_PATH
                && Arrays.stream(folders.split("/", -1)).allMatch(folder -> folder.length() <= LONGEST_FOLDER_NAME);
        return fits ? provider.newDataLocation(spec, partition, name(suffix)) : next(suffix);
    }

    private String name(String suffix) {
        return String.format(Locale.ROOT, "%s-%05d%s", write, files++, suffix);
    }
}
