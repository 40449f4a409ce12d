package dev.growler.tests.interop;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Schema;

/** Another engine, as a reader of the tables in the namespace {@code main} of a warehouse. */
interface Reader {
    /** Each row, in any order, as {@link Values} takes a struct. */
    List<?> rows(Lake lake, String table, Schema columns) throws IOException;

    /** The {@code id} of each row that meets the filter. */
    List<Integer> ids(Lake lake, String table, Filter filter) throws IOException;

    /** A row's text as this engine sees it, whoever wrote the row. */
    default String blur(String row) {
        return row;
    }
}
