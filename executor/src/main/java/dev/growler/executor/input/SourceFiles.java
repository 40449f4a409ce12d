package dev.growler.executor.input;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.load.FileOptions;
import dev.growler.planner.load.FileReader;
import dev.growler.planner.load.FileReader.Request;
import dev.growler.planner.load.FoundFile;
import dev.growler.planner.load.Input;
import dev.growler.planner.load.TopicReader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The files that one try at a load reads, and what it has taken them for. */
public final class SourceFiles implements FileReader {
    /** A file as another process can find it: in a store, or else at a path that every machine has. */
    public record Address(Path path, Optional<FolderEntry> object, long size) {}

    private final Workspace workspace;
    private final RemoteSources remote;
    private final Pipes pipes;

    private final LocalContents contents;
    private @Nullable InputFiles reader;
    private final Set<FolderEntry> lent = new HashSet<>();
    private final FileIO io;
    private final boolean careful;
    private boolean provisional;

    public SourceFiles(Workspace workspace, FileIO io, Pipes pipes, boolean careful) {
        this.pipes = pipes;
        this.remote = new RemoteSources(workspace, io);
        this.contents = new LocalContents(workspace.duck()::checkCancelled);
        this.workspace = workspace;
        this.io = io;
        this.careful = careful;
    }

    @Override
    public List<FoundFile> match(String pattern) {
        return LocalPaths.isLocal(pattern) ? reader().find(pattern) : remote.find(pattern);
    }

    @Override
    public void fetch(List<Path> files) {
        remote.fetch(files);
    }

    @Override
    public Map<List<String>, Presence> presence(
            Path file, FileOptions options, Set<List<String>> paths, Supplier<Map<Long, Integer>> rowsByLine) {
        remote.fetch(List.of(file));
        return reader().presence(file, options, paths, rowsByLine);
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

    @Override
    public Input read(Request request) {
        remote.fetch(request.files());
        contents.noteOpened(request.files());
        Input input = reader().read(request);
        note(input);
        CopyNames names = names();
        return names.describing(input.with(names.renamed(input.query())));
    }

    @Override
    public Input read(List<TopicReader.Slice> messages, Request request) {
        return reader().read(messages, request);
    }

    public boolean isCareful() {
        return careful;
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

    /** For an input that other processes read. */
    public void note(Input input) {
        provisional |= input.provisional();
    }

    /** Whether a failure may be only that of a quick reading. */
    public boolean wereReadProvisionally() {
        return provisional;
    }

    @Override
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

    private CopyNames names() {
        return CopyNames.joint(List.of(remote.names(), pipes.names()));
    }

    private InputFiles reader() {
        if (reader == null) {
            reader = new InputFiles(workspace, careful);
        }
        return reader;
    }
}
