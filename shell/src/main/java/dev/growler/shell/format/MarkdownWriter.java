package dev.growler.shell.format;

import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** GitHub's tables. Values are escaped, so that they render as the text they are. */
final class MarkdownWriter implements ResultWriter {
    /** An underscore inside a word is no markup, and neither is a bracket that opens no link. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\|*`<~&]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|(?<=])\\(");

    private final Output out;
    private final boolean header;
    private boolean first = true;

    MarkdownWriter(Output out, boolean header) {
        this.out = out;
        this.header = header;
    }

    @Override
    public void write(OutputRows rows) throws SQLException {
        if (!first) {
            out.line("");
        }
        first = false;
        if (header) {
            StringJoiner names = newRow();
            StringJoiner rule = newRow();
            for (OutputColumn column : rows.columns()) {
                names.add(escape(column.name()));
                rule.add(column.isNumeric() ? "---:" : "---");
            }
            out.line(names + "\n" + rule);
        }
        while (rows.next()) {
            StringJoiner row = newRow();
            for (int i = 0; i < rows.columns().size(); i++) {
                String value = rows.value(i);
                row.add(value == null ? "NULL" : escape(value));
            }
            out.line(row.toString());
        }
    }

    private static StringJoiner newRow() {
        return new StringJoiner(" | ", "| ", " |");
    }

    private static String escape(String value) {
        String escaped = MARKUP.matcher(value).replaceAll("\\\\$0");
        return DisplayText.harmless(escaped.replace("\r\n", "<br>").replace("\n", "<br>"));
    }
}
