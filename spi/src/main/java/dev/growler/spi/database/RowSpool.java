package dev.growler.spi.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way from a source to DuckDB, as CSV. Values are spelt as PostgreSQL spells them, so that its export
 * needs no work: bytes in hex after {@code \x}, lists in braces, and NULL as nothing. Each line starts with an empty
 * cell, so that none is blank. Closing deletes the file.
 */
public final class RowSpool implements AutoCloseable {
    private final Path path;
    private final OutputStream out;
    private long rows;
    private int longest;
    private boolean hasBreaks;
    private int narrowest = Integer.MAX_VALUE;

    public RowSpool(Path folder) {
        path = folder.resolve(UUID.randomUUID() + ".csv");
        try {
            out = new BufferedOutputStream(Files.newOutputStream(path), 1 << 16);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static String bytes(byte[] value) {
        return "\\x" + HexFormat.of().formatHex(value);
    }

    /** A row that is short of the table's columns has NULL in the rest. */
    public void add(List<@Nullable String> values) {
        var line = new StringJoiner(",", "", "\n");
        values.forEach(value -> line.add(value == null ? "" : '"' + value.replace("\"", "\"\"") + '"'));
        narrowest = Math.min(narrowest, values.size());
        addLine(line.toString().getBytes(UTF_8));
    }

    /** A whole row in UTF-8, with its line break. */
    public void addLine(byte[] line) {
        try {
            out.write(',');
            out.write(line);
        } catch (IOException e) {
            throw failure(e);
        }
        rows++;
        for (int i = line.length - 2; i >= 0 && !hasBreaks; i--) {
            hasBreaks = line[i] == '\n' || line[i] == '\r';
        }
        longest = Math.max(longest, line.length + 1);
    }

    /** Nothing is added afterwards. */
    public Path finish() {
        try {
            out.close();
        } catch (IOException e) {
            throw failure(e);
        }
        return path;
    }

    public long rows() {
        return rows;
    }

    /** In bytes. */
    public int longest() {
        return longest;
    }

    /** Whether every line break ends a row. Otherwise a reader that starts in the middle could take a value's lines for rows. */
    public boolean canBeSplit() {
        return !hasBreaks;
    }

    public boolean hasRowShorterThan(int columns) {
        return narrowest < columns;
    }

    @Override
    public void close() {
        try (out) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private GrowlerException failure(IOException cause) {
        return new GrowlerException(
                SqlState.IO_ERROR,
                "Cannot write the source's rows to %s: %s".formatted(path, cause.getMessage()),
                cause);
    }
}
