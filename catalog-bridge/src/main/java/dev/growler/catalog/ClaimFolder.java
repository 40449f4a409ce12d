package dev.growler.catalog;

import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.LocalPaths;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;

/**
 * The folder in which a table's writers leave empty files, to tell each other what they are about to do. A claim's name
 * starts with its kind.
 */
record ClaimFolder(FileIO io, String location) {
    private static final int TRIES = 3;

    /** One claim, which need not have been written yet. */
    record Claim(ClaimFolder folder, String kind, String location) {
        /** Makes or renews it. Another writer may remove an empty local folder just as the file is made in it. */
        void write() throws IOException {
            for (int tries = 1; ; tries++) {
                try {
                    folder.io().newOutputFile(location).createOrOverwrite().close();
                    return;
                } catch (IOException | RuntimeException e) {
                    if (tries == TRIES || !LocalPaths.isLocal(location)) {
                        throw e;
                    }
                }
            }
        }

        /** Never fails, since a claim that stays behind runs out by itself. */
        void release() {
            delete(folder.io(), location);
            delete(folder.io(), folder.location() + "/");
        }
    }

    static ClaimFolder in(String tableFolder, FileIO io) {
        return new ClaimFolder(ForwardingFileIO.bare(io), LocationUtil.stripTrailingSlash(tableFolder) + "/_claims");
    }

    Claim newClaim(String kind) {
        return new Claim(this, kind, location + "/" + kind + UUID.randomUUID());
    }

    /** The locations of the claims of a kind. Older ones are those of processes that have died, and are deleted. */
    List<String> live(String kind, Duration lifetime) {
        var live = new ArrayList<String>();
        for (FolderEntry claim : Folders.of(io).list(location)) {
            if (claim.name().startsWith(kind)) {
                if (claim.modifiedMillis() > System.currentTimeMillis() - lifetime.toMillis()) {
                    live.add(claim.location());
                } else {
                    delete(io, claim.location());
                }
            }
        }
        return live;
    }

    /** Deletes an empty file or folder if it can. */
    static void delete(FileIO io, String location) {
        try {
            io.deleteFile(location);
        } catch (RuntimeException e) {
            // Only an empty file or folder stays behind.
            return;
        }
    }
}
