package dev.growler.planner.context;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.FoundFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the files that a statement names, and makes local copies of those that DuckDB cannot read in place. They last until it ends. */
public interface FileLocator {
    /** The files that a path, a glob or a folder stands for, in order. There may be none, and objects are not yet fetched. */
    List<FoundFile> match(String pattern);

    /** The files of several patterns, each once. Unless they may be missing, each pattern must match one. */
    default List<FoundFile> find(List<String> patterns, boolean allowMissing) {
        var files = new LinkedHashMap<Path, FoundFile>();
        for (String pattern : patterns) {
            List<FoundFile> matches = match(pattern);
            if (matches.isEmpty() && !allowMissing) {
                throw FoundFile.noMatch(pattern);
            }
            matches.forEach(file -> files.putIfAbsent(file.path(), file));
        }
        return List.copyOf(files.values());
    }

    /** Makes the copies of those of these files that are objects. */
    void fetch(List<Path> files);

    /** An object's size and ETag, if its store has those. They need no reading. */
    Optional<Fingerprint> tagOf(Path file);

    /** Copies the objects that an address or a glob stands for into a folder, and gives their addresses by the copies, in order. */
    Map<Path, String> copyObjects(String address, Path folder);

    /** Whether a path names standard input or another pipe. */
    boolean isPipe(String path);

    /** A file with all that a pipe gives. It is the same for each of the statement's attempts. */
    Path copyOfPipe(String path);

    /** An empty folder on this machine. */
    Path newFolder();
}
