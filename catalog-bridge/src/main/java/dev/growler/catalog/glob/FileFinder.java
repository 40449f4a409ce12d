package dev.growler.catalog.glob;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Turns a local path, folder or glob into files. */
public final class FileFinder implements Glob.Tree<Path> {
    private final List<Path> bases;
    private final Runnable checkCancelled;

    /** A relative pattern is tried in each of the bases, until one has a match. */
    public FileFinder(List<Path> bases, Runnable checkCancelled) {
        this.bases = bases;
        this.checkCancelled = checkCancelled;
    }

    /** The files come in the order of their real paths. */
    public List<FoundFile> find(String pattern) {
        String local = LocalPaths.withoutScheme(pattern)
                .replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")))
                .replace(File.separatorChar, '/');
        boolean isAbsolute = new File(local).isAbsolute();
        List<FoundFile> found = List.of();
        for (int i = 0; i < bases.size() && found.isEmpty() && !local.isBlank(); i++) {
            Path base = bases.get(i);
            found = Glob.find(local, base, this).stream()
                    .map(file -> found(file, isAbsolute ? file : base.relativize(file)))
                    .sorted(Comparator.comparing(FoundFile::path))
                    .toList();
        }
        return found;
    }

    @Override
    public Path resolve(Path folder, String path) {
        return folder.resolve(path);
    }

    /** Unlike a Path, a File can hold the wildcards that Windows allows in no name. */
    @Override
    public boolean has(Path folder, String path) {
        return (new File(path).isAbsolute() ? new File(path) : new File(folder.toFile(), path)).exists();
    }

    @Override
    public boolean isFile(Path path) {
        return Files.isRegularFile(path);
    }

    @Override
    public List<Path> children(Path folder) {
        checkCancelled.run();
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (IOException e) {
            throw Disk.failure("list", folder, e);
        }
    }

    @Override
    public String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    @Override
    public Path identity(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw Disk.failure("list", path, e);
        }
    }

    @Override
    public void checkReadable(Path path) {
        if (!isFile(path) && Files.exists(path) && !Files.isDirectory(path)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot load %s: it is neither a file nor a pipe that is named in full".formatted(path));
        }
    }

    private FoundFile found(Path file, Path written) {
        return new FoundFile(
                identity(file),
                file.normalize().toString(),
                written.normalize().toString().replace(File.separatorChar, '/'));
    }
}
