package dev.growler.executor.files;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.StandardInput;
import dev.growler.executor.duck.Duck;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A connection's copies of the pipes that its statement reads. Planning, a second try and the run itself each open a
 * file, but a pipe gives its bytes only once.
 */
public final class Pipes {
    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int FIFO = 0x1000;
    private static final long POLL_MILLIS = 50;

    private final Duck duck;
    private final boolean allowed;
    private final Map<String, Path> copies = new HashMap<>();
    /** Pipes without a name of their own, such as the shell's {@code <(…)}, which no second writer can open. */
    private final Set<Object> drained = new HashSet<>();

    private boolean areUsed;

    private @Nullable Path clientInput;

    /** Where files are not allowed, no path counts as a pipe, and so none is read. */
    public Pipes(Duck duck, boolean allowed) {
        this.duck = duck;
        this.allowed = allowed;
    }

    /** Says that a statement has run. Until then the copies stay, so that EXPLAIN takes no rows from it. */
    public void markUsed() {
        areUsed = true;
    }

    /** Comes before a statement, by when the last one's result no longer reads its files. */
    public void discardUsed() {
        if (areUsed) {
            copies.values().forEach(copy -> Disk.discard(requireNonNull(copy.getParent())));
            copies.clear();
            areUsed = false;
        }
    }

    /** Gives the file into which a remote client's data goes. It stands for standard input until it is discarded. */
    public Path newClientInput() {
        discardClientInput();
        try {
            clientInput = Files.createTempDirectory(duck.scratch(), "client").resolve("stdin");
            return clientInput;
        } catch (IOException e) {
            throw Disk.failure("write to", duck.scratch(), e);
        }
    }

    public void discardClientInput() {
        if (clientInput != null) {
            Disk.discard(requireNonNull(clientInput.getParent()));
            copies.values().remove(clientInput);
            clientInput = null;
        }
    }

    public boolean hasClientInput() {
        return clientInput != null;
    }

    public boolean isPipe(String path) {
        return StandardInput.isNamed(path) ? allowed || hasClientInput() : allowed && isFifo(path);
    }

    /** The copy keeps the pipe's name, whose extension may tell the format. */
    Path copyOf(String pipe) {
        return copies.computeIfAbsent(pipe, name -> {
            if (clientInput != null && StandardInput.isNamed(name)) {
                return clientInput;
            }
            try {
                Path copy = Files.createTempDirectory(duck.scratch(), "pipe")
                        .resolve(Path.of(name).getFileName());
                drain(StandardInput.isNamed(name) ? standardInput(copy) : fifo(Path.of(name), copy));
                return copy;
            } catch (IOException e) {
                throw Disk.failure("copy", Path.of(name), e);
            }
        });
    }

    CopyNames names() {
        return new CopyNames(
                copies.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey)));
    }

    private static Callable<Long> standardInput(Path copy) {
        InputStream in = StandardInput.take();
        return () -> Files.copy(in, copy);
    }

    private Callable<Long> fifo(Path pipe, Path copy) throws IOException {
        boolean isAnonymous =
                Files.isSymbolicLink(pipe) && !Files.exists(pipe.resolveSibling(Files.readSymbolicLink(pipe)));
        if (isAnonymous
                && !drained.add(
                        Files.readAttributes(pipe, BasicFileAttributes.class).fileKey())) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Cannot read the pipe %s: an earlier statement has read it. Save it to a file or a table first"
                            .formatted(pipe));
        }
        return () -> {
            try (InputStream in = Channels.newInputStream(FileChannel.open(pipe))) {
                return Files.copy(in, copy);
            }
        };
    }

    /** A silent writer blocks the copy, so it runs on a thread that a cancelled statement can leave behind. */
    private void drain(Callable<Long> copy) throws IOException {
        var task = new FutureTask<>(copy);
        var thread = new Thread(task, "growler-pipe");
        thread.setDaemon(true);
        thread.start();
        try {
            while (thread.isAlive()) {
                duck.checkCancelled();
                thread.join(POLL_MILLIS);
            }
            task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled", e);
        } finally {
            task.cancel(true);
        }
    }

    private static boolean isFifo(String path) {
        var file = new File(path);
        if (!file.exists() || file.isFile() || file.isDirectory()) {
            return false;
        }
        try {
            return file.toPath().getFileSystem().supportedFileAttributeViews().contains("unix")
                    && ((int) Files.getAttribute(file.toPath(), "unix:mode") & FILE_TYPE_BITS) == FIFO;
        } catch (IOException e) {
            throw Disk.failure("read", file.toPath(), e);
        }
    }
}
