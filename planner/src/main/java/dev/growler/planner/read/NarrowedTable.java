package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;

/** A table whose scans open only some of its data manifests. Iceberg's scan takes no list of them. */
final class NarrowedTable extends BaseTable {
    private static final long serialVersionUID = 1L;

    private final transient Snapshot narrowed;

    NarrowedTable(TableVersion table, List<ManifestFile> manifests) {
        super(((HasTableOperations) table.history()).operations(), table.id().toString(), report -> {});
        Snapshot whole = requireNonNull(table.snapshot());
        List<ManifestFile> data = manifests.stream()
                .filter(manifest -> manifest.content() == ManifestContent.DATA)
                .toList();
        narrowed = (Snapshot) Proxy.newProxyInstance(
                Snapshot.class.getClassLoader(), new Class<?>[] {Snapshot.class}, (self, method, arguments) -> {
                    try {
                        return method.getName().equals("dataManifests") ? data : method.invoke(whole, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                });
    }

    @Override
    public Snapshot currentSnapshot() {
        return narrowed;
    }
}
