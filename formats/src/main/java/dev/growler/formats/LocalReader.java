package dev.growler.formats;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.files.SourceFiles;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads a load's files in this process. */
public final class LocalReader implements FileReader {
    private final SourceFiles files;
    private final InputFiles reader;
    private final boolean careful;

    /** A careful reader looks at every value first. Another may take the types from a sample. */
    public LocalReader(SourceFiles files, Workspace workspace, boolean careful) {
        this.files = files;
        this.careful = careful;
        this.reader = new InputFiles(workspace, careful);
    }

    public SourceFiles files() {
        return files;
    }

    public boolean isCareful() {
        return careful;
    }

    @Override
    public List<Fingerprint> checksums(List<Path> paths) {
        return files.checksums(paths);
    }

    @Override
    public Input read(Request request) {
        files.open(request.files());
        Input input = reader.read(request);
        if (input.provisional()) {
            files.noteSampled();
        }
        var names = new InputNames(files.names());
        return names.describing(input.with(names.renamed(input.query())));
    }

    @Override
    public Map<List<String>, Presence> presence(
            Path file, FileOptions options, Set<List<String>> paths, Supplier<Map<Long, Integer>> rowsByLine) {
        files.fetch(List.of(file));
        return reader.presence(file, options, paths, rowsByLine);
    }

    @Override
    public Input read(List<Messages> messages, Request request) {
        return reader.read(messages, request);
    }
}
