package dev.growler.catalog.storage;

import dev.growler.common.Cancellation;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Stops Iceberg's work on manifests, which nothing else interrupts, at its next file. */
public final class CancellableFileIO extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    private final Cancellation cancellation;

    public CancellableFileIO(FileIO io, Cancellation cancellation) {
        super(io);
        this.cancellation = cancellation;
    }

    @Override
    public InputFile newInputFile(String location) {
        cancellation.check();
        return super.newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        cancellation.check();
        return super.newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        cancellation.check();
        return super.newOutputFile(location);
    }
}
