package dev.growler.catalog;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;

/**
 * Keeps the adoption and the deletion of a table's files apart where no lock of a catalog does. Each side leaves a claim
 * in the table's folder before it commits, and then looks for one of the other side. So at least one of two rivals sees
 * the other, and gives way.
 */
final class FolderClaims {
    private static final String ADOPTING = "adopting-";
    private static final String DELETING = "deleting-";

    /** An older claim is that of a process that has died. */
    private static final Duration LIFETIME = Duration.ofDays(1);

    private record Emptied(FileIO io, String folder) {}

    private final boolean catalogLocks;
    private final RealPaths paths = new RealPaths();
    private final List<ClaimFolder.Claim> held = new ArrayList<>();
    private final List<Emptied> emptied = new ArrayList<>();

    FolderClaims(CatalogStore store) {
        this.catalogLocks = store.atomicity() == Atomicity.EVERYTHING;
    }

    /** Takes the files that a table gives up, and the folders that go if they are left empty. */
    void toDelete(TableVersion owner, List<String> files, List<String> folders) {
        if (isNeeded(files)) {
            FileIO io = ForwardingFileIO.bare(owner.io());
            for (String folder : foldersOf(owner, around(files))) {
                var claims = ClaimFolder.in(folder, io);
                claim(claims, DELETING);
                giveWay(claims.live(ADOPTING, LIFETIME), "adopting");
            }
            folders.forEach(folder -> emptied.add(new Emptied(io, folder + "/")));
        }
    }

    /** Takes the files that a table takes up, and all the tables that could delete them. */
    void toAdopt(TakenFiles files, Supplier<List<TableVersion>> tables) {
        if (isNeeded(files.locations())) {
            Set<String> around = around(files.locations());
            var owned = new TreeSet<String>();
            for (TableVersion table : tables.get()) {

                for (String folder : foldersOf(table, around)) {
                    if (owned.add(folder)) {
                        var claims = ClaimFolder.in(folder, table.io());
                        claim(claims, ADOPTING);
                        giveWay(claims.live(DELETING, LIFETIME), "deleting");
                    }
                }
            }
            // A table that is being purged has left its catalog, but made its claim before that.
            around.stream()
                    .filter(folder -> !owned.contains(folder))
                    .forEach(folder -> giveWay(visibleRivals(ClaimFolder.in(folder, files.io())), "deleting"));
        }
    }

    /** Never fails, since a claim that stays behind runs out by itself. */
    void release() {
        held.forEach(ClaimFolder.Claim::release);
        held.clear();
    }

    /** Removes the folders that only a claim has kept from being empty. */
    void removeEmptied() {
        emptied.forEach(empty -> ClaimFolder.delete(empty.io(), empty.folder()));
    }

    /** Leaves the claims in place, for a commit that may still arrive. */
    void keepAdoptions() {
        held.removeIf(claim -> claim.kind().equals(ADOPTING));
    }

    /** A SQL catalog is locked while local files are deleted. */
    private boolean isNeeded(List<String> files) {
        return files.stream().anyMatch(file -> !catalogLocks || !LocalPaths.isLocal(file));
    }

    /** The folders that hold the files, at any depth. */
    private Set<String> around(List<String> files) {
        var folders = new TreeSet<String>();
        for (String file : files) {
            String path = paths.of(file);
            int end = path.lastIndexOf('/');
            while (end > 0 && "/:".indexOf(path.charAt(end - 1)) < 0 && folders.add(path.substring(0, end))) {
                end = path.lastIndexOf('/', end - 1);
            }
        }
        return folders;
    }

    /** The table's outermost folders among these. */
    private List<String> foldersOf(TableVersion table, Set<String> among) {
        List<String> own = TableFolders.of(table.metadata()).stream()
                .map(paths::of)
                .distinct()
                .filter(among::contains)
                .toList();
        return own.stream()
                .filter(folder -> own.stream().noneMatch(outer -> RealPaths.isInside(folder, outer)))
                .toList();
    }

    private void claim(ClaimFolder folder, String kind) {
        ClaimFolder.Claim claim = folder.newClaim(kind);
        held.add(claim);
        try {
            claim.write();
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot write %s, which keeps files from being adopted and deleted at once, so nothing was committed: %s"
                            .formatted(claim.location(), e.getMessage()),
                    e);
        }
    }

    /** A user's rights often end below the top of a bucket, so a folder that cannot be listed is passed over. */
    private static List<String> visibleRivals(ClaimFolder folder) {
        try {
            return folder.live(DELETING, LIFETIME);
        } catch (RuntimeException e) {
            return List.of();
        }
    }

    private static void giveWay(List<String> rivals, String doing) {
        if (!rivals.isEmpty()) {
            throw new GrowlerException(
                    SqlState.CONFLICT,
                    "Another writer is %s files in the same folder, so nothing was committed. Try again. If that writer has died, delete %s"
                            .formatted(doing, rivals.get(0)));
        }
    }
}
