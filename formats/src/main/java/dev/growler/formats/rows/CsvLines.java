package dev.growler.formats.rows;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.growler.common.GrowlerException;
import dev.growler.formats.file.Text;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.RawValue;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One way to split a text into cells. */
public record CsvLines(Text text, long skip, CsvDialect dialect) {
    /** Noncharacters, which text does not hold. */
    private static final char NO_QUOTE = '\ufdd0';

    private static final char NO_COMMENT = '\ufdd2';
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

    /** @param quoted which of the cells are in quotes */
    record Line(Cells cells, BitSet quoted) {}

    public String delimiter() {
        return dialect.delimiter();
    }

    CsvLines with(CsvDialect other) {
        return new CsvLines(text, skip, other);
    }

    public RawValue.Kind kind() {
        return delimiter().equals(";") ? RawValue.Kind.SEMICOLON_CELL : RawValue.Kind.CELL;
    }

    /** Returns false if the visitor did so before the end. */
    boolean read(Predicate<Cells> visitor) throws IOException {
        return readLines(false, line -> visitor.test(line.cells()));
    }

    /** Whether the first cells, so many of them, are in quotes on all lines from one to another that are not blank. */
    boolean areQuoted(int cells, long from, long to) throws IOException {
        boolean[] quoted = {true};
        readLines(false, line -> {
            Cells row = line.cells();
            quoted[0] =
                    row.line() < from || row.isBlank() || line.quoted().nextClearBit(0) >= Math.min(cells, row.size());
            return quoted[0] && row.line() < to;
        });
        return quoted[0];
    }

    /** @param emptyLines whether a line without a character is visited too, as one empty cell */
    boolean readLines(boolean emptyLines, Predicate<Line> visitor) throws IOException {
        boolean quoted = !dialect.quote().isEmpty();
        boolean commented = !dialect.comment().isEmpty();
        var collector = new Collector();
        try (BufferedReader reader = text.openLines()) {
            long skipped = 0;
            while (skipped < skip && reader.readLine() != null) {
                skipped++;
            }
            for (Line line : CsvReader.builder()
                    .fieldSeparator(delimiter())
                    .quoteCharacter(quoted ? dialect.quote().charAt(0) : NO_QUOTE)
                    .commentCharacter(commented ? dialect.comment().charAt(0) : NO_COMMENT)
                    .commentStrategy(commented ? CommentStrategy.SKIP : CommentStrategy.NONE)
                    .trimWhitespacesAroundQuotes(quoted)
                    .skipEmptyLines(!emptyLines)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .maxBufferSize(Limits.ROW_CHARS)
                    .build(collector, new Ended(collector.escapes.hide(reader)))) {
                Cells cells = line.cells();
                String last = cells.cells().get(cells.size() - 1).text();
                if (last.equals(END)) {
                    break;
                } else if (last.endsWith(END)) {
                    throw new Unsplittable(
                            cells.line(),
                            quoted ? "a quote is opened and never closed" : "it ends with an escape character");
                } else if (!collector.isEndMark() && !visitor.test(line)) {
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
                            : "text follows a closing quote. A quote inside a quoted value must be doubled. Give quote or escape if the file has other rules");
        }
    }

    private final class Collector extends AbstractBaseCsvCallbackHandler<Line> {
        private final CsvEscapes escapes = new CsvEscapes(dialect);
        private final RawValue.Kind kind = kind();
        private List<RawValue.Scalar> cells = new ArrayList<>();
        private long chars;
        private BitSet quoted = new BitSet();
        private boolean endMark;

        boolean isEndMark() {
            return endMark;
        }

        long line() {
            return skip + getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>(cells.size());
            chars = 0;
            quoted = new BitSet();
            endMark = false;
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
            quoted.set(index, inQuotes);
            endMark = index == 0 && dialect.isTextFormat() && cell.equals(Backslashes.END_MARK);
            cells.add(value(dialect.padded() && !inQuotes ? cell.strip() : cell, inQuotes));
        }

        private RawValue.Scalar value(String cell, boolean inQuotes) {
            boolean textFormat = dialect.isTextFormat();
            if (textFormat && cell.length() == 2 && cell.equals(dialect.escape() + "N")) {
                return new RawValue.Scalar(RawValue.Kind.NULL_MARK, "");
            }
            String value = escapes.resolve(cell, inQuotes);
            boolean meant = textFormat || (inQuotes && !dialect.quotesAll());
            return new RawValue.Scalar(meant && Labels.strip(value).isEmpty() ? RawValue.Kind.BLANK_TEXT : kind, value);
        }

        @Override
        protected Line buildRecord() {
            return new Line(new Cells(line(), cells.isEmpty() ? List.of(value("", false)) : cells), quoted);
        }
    }

    /** FastCSV lets the end of the text close a quote. A last line of our own shows when that has happened. */
    private static final class Ended extends FilterReader {
        private @Nullable Reader end;
        private char last = '\n';

        Ended(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] chars, int offset, int length) throws IOException {
            int count = in.read(chars, offset, length);
            if (count >= 0) {
                last = count > 0 ? chars[offset + count - 1] : last;
                return count;
            } else if (end == null) {
                end = new StringReader(last == '\n' ? END : "\n" + END);
            }
            return end.read(chars, offset, length);
        }
    }
}
