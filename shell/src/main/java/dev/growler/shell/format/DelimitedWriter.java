package dev.growler.shell.format;

import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** CSV and TSV. Both tell NULL from the empty string in the way of PostgreSQL's COPY. */
record DelimitedWriter(Output out, boolean header, char delimiter, String nullText, UnaryOperator<String> escape)
        implements ResultWriter {
    static DelimitedWriter csv(Output out, boolean header) {
        return new DelimitedWriter(out, header, ',', "", DelimitedWriter::quoted);
    }

    static DelimitedWriter tsv(Output out, boolean header) {
        return new DelimitedWriter(out, header, '\t', "\\N", DelimitedWriter::backslashed);
    }

    @Override
    public void write(OutputRows rows) throws SQLException {
        if (header) {
            out.line(rows.columns().stream()
                    .map(OutputColumn::name)
                    .map(escape)
                    .collect(Collectors.joining(String.valueOf(delimiter))));
        }
        int columns = rows.columns().size();
        StringBuilder line = new StringBuilder();
        var endMark = new EndMark(columns);
        while (rows.next()) {
            line.setLength(0);
            for (int i = 0; i < columns; i++) {
                if (i > 0) {
                    line.append(delimiter);
                }
                String value = rows.value(i);
                String cell = value == null ? nullText : escape.apply(value);
                line.append(cell);
                endMark.add(cell);
            }
            out.line(line);
        }
        if (header && delimiter == '\t' && endMark.isNeeded()) {
            out.line("\\.");
        }
    }

    /** PostgreSQL's optional last line. It is printed only if a reader could otherwise mistake a value. */
    private static final class EndMark {
        private final int columns;
        private boolean nulls;
        private boolean special;
        private boolean quotes;

        EndMark(int columns) {
            this.columns = columns;
        }

        void add(String cell) {
            nulls |= cell.equals("\\N");
            special = special || cell.isBlank() || cell.indexOf('\\') >= 0;
            quotes = quotes || cell.stripLeading().startsWith("\"");
        }

        /** A NULL between tabs shows the format just as well, unless there are quotes that may enclose a value. */
        boolean isNeeded() {
            return quotes || (special && !(nulls && columns > 1));
        }
    }

    private static String quoted(String value) {
        boolean plain = !value.isEmpty() && !value.equals("\\.");
        for (int i = 0; plain && i < value.length(); i++) {
            char c = value.charAt(i);
            plain = c != ',' && c != '"' && c != '\n' && c != '\r';
        }
        return plain ? value : '"' + value.replace("\"", "\"\"") + '"';
    }

    private static String backslashed(String value) {
        return value.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    }
}
