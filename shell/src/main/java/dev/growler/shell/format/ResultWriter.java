package dev.growler.shell.format;

import java.sql.SQLException;

/** Writes the results of one run, one after the other. */
public interface ResultWriter {
    void write(OutputRows rows) throws SQLException;
}
