package dev.growler.formats.rows;

import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.value.Cells;
import dev.growler.formats.value.RawValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the lines of a table into rows. It stays one line behind, since only the last can be a row of totals. */
final class TableRows {
    private final HeaderLayout layout;
    private final List<String> nulls;
    private final boolean nullsGiven;
    private final String delimiter;
    private final boolean keepsEmptyRows;
    private final Predicate<Row> visitor;
    private final boolean allDeclared;
    private final Totals totals = new Totals();
    private @Nullable Cells held;

    TableRows(
            HeaderLayout layout,
            ReadOptions options,
            String delimiter,
            boolean keepsEmptyRows,
            Predicate<Row> visitor) {
        this.layout = layout;
        this.nulls = options.nullCells();
        this.nullsGiven = options.nulls().isPresent();
        this.delimiter = delimiter;
        this.keepsEmptyRows = keepsEmptyRows;
        this.visitor = visitor;
        this.allDeclared = layout.declared().size() == layout.width();
    }

    /** Whether the line is a row: it is not blank, or its blanks are meant as values. */
    static boolean hasValues(Cells line) {
        return !line.isBlank()
                || line.cells().stream()
                        .anyMatch(cell ->
                                cell.kind() == RawValue.Kind.BLANK_TEXT || cell.kind() == RawValue.Kind.NULL_MARK);
    }

    /** Returns whether more lines are wanted. */
    boolean add(Cells line) {
        boolean isRow = hasValues(line) || (keepsEmptyRows && line.size() == layout.width());
        if (!isRow || (layout.headed() && line.line() <= layout.start())) {
            return true;
        }
        Cells previous = held;
        held = line;
        if (previous == null) {
            return true;
        }
        totals.add(previous);
        return visitor.test(row(previous));
    }

    void finish() {
        if (held != null) {
            boolean unused = visitor.test(totals.areIn(held) ? malformed(held, "it is a row of totals") : row(held));
        }
    }

    private Row row(Cells line) {
        if (line.size() != layout.width()) {
            return malformed(
                    line,
                    "it has %s field%s instead of %s%s"
                            .formatted(
                                    line.size(),
                                    line.size() == 1 ? "" : "s",
                                    layout.width(),
                                    line.bare(0).startsWith("#") ? "; if it is a comment, give comment = '#'" : ""));
        } else if (line.line() == layout.unitsLine()) {
            return malformed(line, "it looks like a row of units; if it is data, give header = true");
        } else if (repeatsHeader(line)) {
            return malformed(line, "it repeats the header");
        }
        List<String> names = allDeclared ? layout.names() : new ArrayList<>();
        var values = new ArrayList<RawValue>(line.size());
        for (int i = 0; i < line.size(); i++) {
            if (allDeclared || layout.isDeclared(i) || !line.bare(i).isEmpty()) {
                RawValue.Scalar cell = line.cells().get(i);
                values.add(isNull(cell) ? RawValue.Absent.NULL : cell);
                if (!allDeclared) {
                    names.add(layout.names().get(i));
                }
            }
        }
        return new Row.Good(line.line(), new RawValue.Fields(names, values));
    }

    private boolean isNull(RawValue.Scalar cell) {
        return cell.kind() == RawValue.Kind.NULL_MARK
                || ((nullsGiven || cell.kind() != RawValue.Kind.BLANK_TEXT) && nulls.contains(cell.text()));
    }

    private boolean repeatsHeader(Cells line) {
        for (int i = 0; i < Math.min(line.size(), layout.labels().size()); i++) {
            if (!line.bare(i).equals(layout.labels().get(i))) {
                return false;
            }
        }
        return layout.headed() && line.size() > 1;
    }

    private Row malformed(Cells line, String reason) {
        return new Row.Malformed(line.line(), line.text(delimiter), reason);
    }
}
