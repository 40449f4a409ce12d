package dev.growler.catalog.change;

import dev.growler.catalog.storage.ForwardingFileIO;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Storage whose new files stay in memory, until they are asked to be stored. */
final class HeldFiles extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    private final FileIO storage;
    private final transient Map<String, InMemoryOutputFile> held = new ConcurrentHashMap<>();

    HeldFiles(FileIO storage) {
        super(storage);
        this.storage = storage;
    }

    /** Writes the file to the real storage, unless it lies there already. */
    void store(String location) {
        InMemoryOutputFile file = held.remove(location);
        if (file != null) {
            try (OutputStream out = storage.newOutputFile(location).create()) {
                out.write(file.toByteArray());
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write " + location, e);
            }
        }
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return held.computeIfAbsent(location, name -> new InMemoryOutputFile(name));
    }

    @Override
    public InputFile newInputFile(String location) {
        InMemoryOutputFile file = held.get(location);
        return file == null ? storage.newInputFile(location) : file.toInputFile();
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return held.containsKey(location) ? newInputFile(location) : storage.newInputFile(location, length);
    }

    @Override
    public void deleteFile(String location) {
        held.remove(location);
    }
}
