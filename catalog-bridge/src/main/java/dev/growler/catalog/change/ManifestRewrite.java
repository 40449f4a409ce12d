package dev.growler.catalog.change;

import dev.growler.catalog.table.ManifestWorkers;
import java.util.Map;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * The same data files in other manifests. Iceberg can do this only on the main branch.
 *
 * @param ranges for each partition, the number of the manifest that is to list it
 */
public record ManifestRewrite(int specId, Map<StructLike, Integer> ranges, SnapshotLabel label) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        RewriteManifests rewrite = table.rewriteManifests()
                .rewriteIf(manifest -> manifest.partitionSpecId() == specId)
                .clusterBy(file -> ranges.getOrDefault(file.partition(), 0))
                .scanManifestsWith(ManifestWorkers.of(table.currentSnapshot(), table.io()));
        label.describe(rewrite, table);
        rewrite.commit();
    }

    /** It works from whatever manifests it finds. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return latest.currentSnapshot() != null;
    }
}
