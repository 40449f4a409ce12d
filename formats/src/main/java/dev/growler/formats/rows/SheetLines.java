package dev.growler.formats.rows;

import dev.growler.formats.value.Cells;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Streams the rows of a sheet. A row or cell that does not say where it stands follows the one before it. */
final class SheetLines {
    private static final Pattern ROW = Pattern.compile("\\d{1,18}");
    private static final Pattern ADDRESS = Pattern.compile("\\$?([A-Za-z]{1,3})\\$?(\\d{1,18})?");
    private static final int LETTERS = 26;

    private final SheetCells cells;
    private final Matcher address = ADDRESS.matcher("");
    private long line;

    private SheetLines(Workbook book) {
        this.cells = new SheetCells(book);
    }

    /** Visits the lines that are not blank, after those to skip. Returns whether the visitor wanted them all. */
    static boolean read(Workbook book, Workbook.Sheet sheet, long skip, Predicate<Cells> visitor) throws IOException {
        var lines = new SheetLines(book);
        long last = 0;
        try (XmlPart xml = book.read(sheet.part())) {
            while (xml.nextChild(1, "sheetData")) {
                while (xml.nextChild(2, "row")) {
                    Cells row = lines.row(xml);
                    if (row.isBlank()) {
                        continue;
                    } else if (row.line() <= last) {
                        throw new IOException(
                                "row %s of its sheet '%s' is out of order".formatted(row.line(), sheet.name()));
                    } else if (row.line() > skip && !visitor.test(row)) {
                        return false;
                    }
                    last = row.line();
                }
            }
            xml.finish();
            return true;
        }
    }

    /** The empty cells at the end of the row are left out. */
    private Cells row(XmlPart xml) throws IOException {
        String number = xml.attribute("r");
        boolean numbered = ROW.matcher(number).matches();
        line = numbered ? Long.parseLong(number) : line + 1;
        var values = new ArrayList<RawValue.Scalar>();
        int column = -1;
        long chars = 0;
        while (xml.nextChild(3, "c")) {
            String place = xml.attribute("r");
            if (place.isEmpty()) {
                column++;
            } else if (address.reset(place).matches()) {
                column = column(address.group(1));
                line = numbered || address.group(2) == null ? line : Long.parseLong(address.group(2));
            } else {
                throw new IOException("a cell in row %s has no valid address".formatted(line));
            }
            RawValue.Scalar value = cells.read(xml);
            chars += value.text().length();
            if (chars > Limits.ROW_CHARS) {
                throw new IOException(Limits.ROW_TOO_LONG);
            } else if (!value.text().isEmpty()) {
                put(values, column, value);
            }
        }
        return new Cells(line, values);
    }

    private void put(List<RawValue.Scalar> values, int column, RawValue.Scalar value) throws IOException {
        if (column >= Limits.ROW_VALUES) {
            throw new IOException("row %s has more than a million cells".formatted(line));
        }
        while (values.size() <= column) {
            values.add(SheetCells.EMPTY);
        }
        RawValue.Scalar earlier = values.set(column, value);
        if (!earlier.text().isEmpty() && !earlier.equals(value)) {
            throw new IOException("row %s has two values for column %s".formatted(line, column + 1));
        }
    }

    /** The index of a column such as AB, from 0. */
    private static int column(String letters) {
        int number = 0;
        for (int i = 0; i < letters.length(); i++) {
            number = number * LETTERS + Character.toUpperCase(letters.charAt(i)) - 'A' + 1;
        }
        return number - 1;
    }
}
