package dev.growler.catalog.embedded;

import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.RelocatedFileIO;
import dev.growler.catalog.storage.Relocation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import org.apache.iceberg.io.FileIO;

/** The storage of a table that stayed behind when its warehouse was moved or copied. */
final class BorrowedFileIO extends RelocatedFileIO {
    private static final long serialVersionUID = 1L;

    private final String origin;

    BorrowedFileIO(FileIO io, Relocation move) {
        super(io, move);
        this.origin = Locations.canonical(move.from());
    }

    @Override
    protected GrowlerException refusal() {
        return new GrowlerException(
                SqlState.READ_ONLY,
                "This table lies outside the warehouse, so it can only be read: the original, %s, may still use it. Copy it with CREATE TABLE ... AS or, if the original is gone, DROP it and CALL register_table"
                        .formatted(origin));
    }
}
