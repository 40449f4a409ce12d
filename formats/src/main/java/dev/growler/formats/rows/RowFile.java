package dev.growler.formats.rows;

import dev.growler.formats.file.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** A file whose values are spelled out, so that their types have to be found. It can be read many times. */
public interface RowFile {
    SourceFile file();

    /** The columns that it has even without rows. */
    List<String> declared();

    /** The names as its header has them, if it has one. */
    default List<String> labels() {
        return List.of();
    }

    /** Gives the rows to the visitor, for as long as that returns true. */
    void read(Predicate<Row> visitor) throws IOException;
}
