package dev.growler.executor.decoded;

import dev.growler.catalog.storage.LocalCopies;
import dev.growler.executor.worker.read.FileIdentity;
import dev.growler.planner.plan.Scan;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that decides which rows a data file gives. */
record LiveFile(FileIdentity file, @Nullable Long sequence, Set<String> deletes) {
    static List<LiveFile> of(Scan scan) {
        return scan.files().stream()
                .map(task -> new LiveFile(
                        new FileIdentity(LocalCopies.of(scan.io(), task.file().location())),
                        task.file().dataSequenceNumber(),
                        task.deletes().stream()
                                .map(deletes -> deletes.location() + " " + deletes.contentOffset())
                                .collect(Collectors.toSet())))
                .toList();
    }
}
