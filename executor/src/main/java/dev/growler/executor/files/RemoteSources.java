package dev.growler.executor.files;

import dev.growler.catalog.glob.ObjectFinder;
import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.io.FileIO;

/** Gives a load local copies of the files that it names in object stores. */
public final class RemoteSources {
    private static final int LONGEST_NAME = 100;

    private final Workspace workspace;
    private final FileIO io;
    private final Map<Path, FolderEntry> objects = new LinkedHashMap<>();
    private final Map<String, Path> copies = new HashMap<>();
    private final Set<String> patterns = new LinkedHashSet<>();
    private final Map<Path, String> locations = new LinkedHashMap<>();

    public RemoteSources(Workspace workspace, FileIO io) {
        this.workspace = workspace;
        this.io = io;
    }

    /** The paths that the copies will have, once they are fetched. Each keeps its file's name, which tells the format. */
    List<FoundFile> find(String pattern) {
        patterns.add(pattern);
        Path folder = workspace.newFolder();
        return list(pattern).stream()
                .map(file -> new FoundFile(
                        copies.computeIfAbsent(file.location(), location -> plan(file, folder)),
                        file.location(),
                        file.location()))
                .toList();
    }

    /** Fetches those that are remote of the files that another process has found, and gives the paths of all. */
    public List<Path> take(List<SourceFiles.Address> addresses) {
        Path folder = workspace.newFolder();
        List<Path> paths = addresses.stream()
                .map(address -> address.object().map(file -> plan(file, folder)).orElse(address.path()))
                .toList();
        workspace.downloads().fetchAll(io, objects);
        objects.forEach((copy, file) -> locations.put(copy, file.location()));
        return paths;
    }

    private Path plan(FolderEntry file, Path folder) {
        String name = file.name().replaceAll("[^\\w.-]", "_");
        Path copy = folder.resolve(objects.size() + "-" + name.substring(Math.max(0, name.length() - LONGEST_NAME)));
        objects.put(copy, file);
        return copy;
    }

    Optional<FolderEntry> objectOf(Path copy) {
        return Optional.ofNullable(objects.get(copy));
    }

    /** With one, an object that has been loaded before need not be fetched. */
    Optional<Fingerprint> tagOf(Path copy) {
        return Optional.ofNullable(objects.get(copy))
                .flatMap(file -> file.tag().map(tag -> new Fingerprint(file.size(), tag)));
    }

    /** Passes over local files, and those that it has. */
    void fetch(List<Path> files) {
        var wanted = new LinkedHashMap<Path, FolderEntry>(objects);
        wanted.keySet().retainAll(Set.copyOf(files));
        wanted.keySet().removeAll(locations.keySet());
        if (wanted.isEmpty()) {
            return;
        }
        workspace.downloads().fetchAll(io, wanted);
        checkUnchanged(wanted.values());
        wanted.forEach((copy, file) -> locations.put(copy, file.location()));
    }

    void checkUnchanged(Collection<FolderEntry> files) {
        Set<FolderEntry> now =
                patterns.stream().flatMap(pattern -> list(pattern).stream()).collect(Collectors.toSet());
        for (FolderEntry file : files) {
            if (!now.contains(file)) {
                throw SourceFiles.changed(file.location());
            }
        }
    }

    private List<FolderEntry> list(String pattern) {
        try {
            return ObjectFinder.match(pattern, Folders.of(io));
        } catch (GrowlerException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot list " + pattern + ": " + e.getMessage(), e);
        }
    }

    public CopyNames names() {
        return new CopyNames(locations);
    }
}
