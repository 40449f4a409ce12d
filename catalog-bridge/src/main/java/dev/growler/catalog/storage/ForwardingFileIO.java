package dev.growler.catalog.storage;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Passes everything on to other storage, which it does not own. Subclasses override what they change. */
public abstract class ForwardingFileIO implements FileIO, Folders {
    private static final long serialVersionUID = 1L;

    private final FileIO delegate;

    protected ForwardingFileIO(FileIO delegate) {
        this.delegate = delegate;
    }

    /** Any storage as another process can use it: without the layers that belong to this one's connection. */
    public static FileIO portable(FileIO io, boolean withCredentials) {
        if (io instanceof ForwardingFileIO layer) {
            return layer.portableOver(portable(layer.delegate, withCredentials));
        }
        return io instanceof RoutingFileIO routing ? routing.portable(withCredentials) : io;
    }

    /** The storage below all layers, whose writes and deletes take effect at once. */
    public static FileIO bare(FileIO io) {
        return io instanceof ForwardingFileIO layer ? bare(layer.delegate) : io;
    }

    protected FileIO portableOver(FileIO inner) {
        return inner;
    }

    @Override
    public InputFile newInputFile(String location) {
        return delegate.newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return delegate.newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return delegate.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        delegate.deleteFile(location);
    }

    @Override
    public List<FolderEntry> list(String folder) {
        return Folders.of(delegate).list(folder);
    }

    @Override
    public List<FolderEntry> listAll(String folder) {
        return LocalPaths.isLocal(folder)
                ? Folders.super.listAll(folder)
                : Folders.of(delegate).listAll(folder);
    }

    @Override
    public List<FolderEntry> startingWith(String prefix) {
        return Folders.of(delegate).startingWith(prefix);
    }

    @Override
    public Map<String, String> properties() {
        return delegate.properties();
    }
}
