package dev.growler.executor.files;

import dev.growler.catalog.glob.FileFinder;
import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.context.FileLocator;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** The files that one attempt at a statement reads: where they are, their local copies, and whether they have changed meanwhile. */
public final class SourceFiles implements FileLocator {
    /** A file as another process can find it: in a store, or else at a path that every machine has. */
    public record Address(Path path, Optional<FolderEntry> object, long size) {}

    private final Workspace workspace;
    private final RemoteSources remote;
    private final Pipes pipes;

    private final LocalContents contents;
    private final Set<FolderEntry> lent = new HashSet<>();
    private final FileIO io;
    private final Consumer<String> checkAllowed;
    private boolean provisional;

    public SourceFiles(Workspace workspace, FileIO io, Pipes pipes, Consumer<String> checkAllowed) {
        this.pipes = pipes;
        this.remote = new RemoteSources(workspace, io);
        this.contents = new LocalContents(workspace.duck()::checkCancelled);
        this.workspace = workspace;
        this.io = io;
        this.checkAllowed = checkAllowed;
    }

    @Override
    public List<FoundFile> match(String pattern) {
        return LocalPaths.isLocal(pattern) ? findLocal(pattern) : remote.find(pattern);
    }

    /** Looks in DuckDB's {@code file_search_path} first, as its own readers do. */
    private List<FoundFile> findLocal(String pattern) {
        String searchPath = workspace.duck().value(Sql.of("SELECT coalesce(current_setting('file_search_path'), '')"));
        Stream<Path> searched = Stream.of(searchPath.split(",", 0))
                .filter(folder -> !folder.isBlank())
                .map(Path::of);
        List<Path> bases = Stream.concat(searched, Stream.of(Path.of("")))
                .map(Path::toAbsolutePath)
                .toList();
        return new FileFinder(bases, workspace.duck()::checkCancelled).find(pattern);
    }

    @Override
    public Map<Path, String> copyObjects(String address, Path folder) {
        checkAllowed.accept(address);
        return ObjectCopies.fetch(address, io, folder, workspace);
    }

    @Override
    public Path newFolder() {
        return workspace.newFolder();
    }

    /** Comes before files are read. They must not change from then until the statement ends. */
    public void open(List<Path> files) {
        remote.fetch(files);
        contents.noteOpened(files);
    }

    @Override
    public void fetch(List<Path> files) {
        remote.fetch(files);
    }

    @Override
    public boolean isPipe(String path) {
        return pipes.isPipe(path);
    }

    @Override
    public Path copyOfPipe(String path) {
        return pipes.copyOf(path);
    }

    /** Whether other processes can find these files. */
    public boolean canLend(List<Path> files) {
        return Collections.disjoint(files, pipes.names().locations().keySet());
    }

    public GrowlerException renamed(GrowlerException failure) {
        return names().renamed(failure);
    }

    public FileIO io() {
        return io;
    }

    /** For other processes to read. It must not change until the statement ends. */
    public Address addressOf(Path file) {
        Optional<FolderEntry> object = remote.objectOf(file);
        object.ifPresent(lent::add);
        return new Address(file, object, object.map(FolderEntry::size).orElseGet(() -> contents.sizeOf(file)));
    }

    @Override
    public Optional<Fingerprint> tagOf(Path file) {
        return remote.tagOf(file);
    }

    /** Says that the files' types were taken from a sample. */
    public void noteSampled() {
        provisional = true;
    }

    /** Whether a failure may be only that of a quick reading. */
    public boolean wereReadProvisionally() {
        return provisional;
    }

    public List<Fingerprint> checksums(List<Path> files) {
        remote.fetch(files);
        return contents.checksums(files);
    }

    /** Otherwise the record would name other content than was loaded. */
    public void checkUnchanged() {
        if (!lent.isEmpty()) {
            remote.checkUnchanged(lent);
        }
        contents.checkUnchanged();
    }

    static GrowlerException changed(String file) {
        return new GrowlerException(
                SqlState.IO_ERROR,
                "The file %s changed while it was being loaded, so nothing was loaded. Wait until it is complete"
                        .formatted(file));
    }

    public CopyNames names() {
        return CopyNames.joint(List.of(remote.names(), pipes.names()));
    }
}
