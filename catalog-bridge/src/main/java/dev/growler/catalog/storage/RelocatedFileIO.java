package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import java.util.List;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Reads the files of a table that has been moved or copied where they lie now, and refuses to change any. */
public class RelocatedFileIO extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    private final Relocation relocation;

    public RelocatedFileIO(FileIO io, Relocation relocation) {
        super(io);
        this.relocation = relocation;
    }

    @Override
    public InputFile newInputFile(String location) {
        return super.newInputFile(relocation.apply(location));
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return super.newInputFile(relocation.apply(location), length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw refusal();
    }

    @Override
    public void deleteFile(String location) {
        throw refusal();
    }

    /** Only clean-ups list, and the folder that they would ask for is the original's. */
    @Override
    public List<FolderEntry> list(String folder) {
        throw refusal();
    }

    @Override
    protected FileIO portableOver(FileIO inner) {
        return new RelocatedFileIO(inner, relocation);
    }

    protected GrowlerException refusal() {
        return relocation.refusal();
    }
}
