package dev.growler.executor.input.rows;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.growler.common.GrowlerException;
import dev.growler.executor.input.file.Text;
import dev.growler.executor.input.value.Cells;
import dev.growler.executor.input.value.Limits;
import dev.growler.executor.input.value.Value;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One way to split a text into cells.
 *
 * @param quoted whether a quote at the start of a cell encloses it
 * @param padded whether the spaces around cells belong to the delimiter
 */
public record CsvLines(Text text, long skip, String delimiter, boolean quoted, boolean padded) {
    /** Noncharacters, which text does not hold. */
    private static final char NO_QUOTE = '\ufdd0';

    private static final String END = "\ufdd1";

    /** The text cannot be split this way. */
    static final class Unsplittable extends IOException {
        private static final long serialVersionUID = 1L;

        private final long line;

        Unsplittable(long line, String reason) {
            super(reason);
            this.line = line;
        }

        long line() {
            return line;
        }
    }

    public Value.Kind kind() {
        return delimiter.equals(";") ? Value.Kind.SEMICOLON_CELL : Value.Kind.CELL;
    }

    /** Returns false if the visitor did so before the end. */
    boolean read(Predicate<Cells> visitor) throws IOException {
        var collector = new Collector();
        try (BufferedReader reader = text.openLines()) {
            long skipped = 0;
            while (skipped < skip && reader.readLine() != null) {
                skipped++;
            }
            for (Cells line : CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .quoteCharacter(quoted ? '"' : NO_QUOTE)
                    .trimWhitespacesAroundQuotes(quoted)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .maxBufferSize(Limits.ROW_CHARS)
                    .build(collector, new Ended(reader))) {
                String last = line.cells().get(line.size() - 1).text();
                if (last.equals(END)) {
                    break;
                } else if (last.endsWith(END)) {
                    throw new Unsplittable(line.line(), "a quote is opened and never closed");
                } else if (!visitor.test(line)) {
                    return false;
                }
            }
            return true;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            if (cause instanceof GrowlerException ours) {
                throw ours;
            }
            throw new Unsplittable(
                    collector.line(),
                    String.valueOf(cause.getMessage()).contains("buffer size")
                            ? Limits.ROW_TOO_LONG + ", or a quote is never closed"
                            : "text follows a closing quote. A quote inside a quoted value must be doubled");
        }
    }

    private final class Collector extends AbstractBaseCsvCallbackHandler<Cells> {
        private final Value.Kind kind = kind();
        private List<Value.Scalar> cells = new ArrayList<>();
        private long chars;

        long line() {
            return skip + getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>(cells.size());
            chars = 0;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean inQuotes) {
            chars += length;
            if (chars > Limits.ROW_CHARS) {
                throw text.file().refusal(line(), Limits.ROW_TOO_LONG);
            } else if (index > Limits.PATHS) {
                throw text.file().refusal(line(), "it has more than the limit of " + Limits.COLUMNS + " columns");
            }
            var cell = new String(buffer, offset, length);
            cells.add(new Value.Scalar(kind, padded && !inQuotes ? cell.strip() : cell));
        }

        @Override
        protected Cells buildRecord() {
            return new Cells(line(), cells);
        }
    }

    /** FastCSV lets the end of the text close a quote. A last line of our own shows when that has happened. */
    private static final class Ended extends FilterReader {
        private final Reader end = new StringReader("\n" + END);

        Ended(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] chars, int offset, int length) throws IOException {
            int count = in.read(chars, offset, length);
            return count >= 0 ? count : end.read(chars, offset, length);
        }
    }
}
