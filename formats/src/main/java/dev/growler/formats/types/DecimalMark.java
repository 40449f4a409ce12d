package dev.growler.formats.types;

import dev.growler.formats.value.Numeral;
import dev.growler.formats.value.RawValue;
import java.util.Optional;
import java.util.Set;

/** How to read a number such as 1,234 or 1.234, which does not itself show its decimal mark. */
public enum DecimalMark {
    POINT,
    COMMA,
    /** Nothing hints at decimal commas, so 1.234 is what it is everywhere in computing. 1,234 stays in doubt. */
    USUAL,
    UNDECIDED;

    static DecimalMark of(Numeral.Mark mark) {
        return mark == Numeral.Mark.POINT ? POINT : COMMA;
    }

    /** By the marks that the column's other numbers show or, if they show none, by those of other columns. */
    static DecimalMark of(RawValue.Kind kind, Set<Numeral.Mark> own, Set<Numeral.Mark> elsewhere) {
        Set<Numeral.Mark> marks = own.isEmpty() ? elsewhere : own;
        boolean semicolons = kind == RawValue.Kind.SEMICOLON_CELL;
        if (marks.isEmpty()) {
            return semicolons ? UNDECIDED : USUAL;
        }
        Numeral.Mark mark = marks.iterator().next();
        // Another column's 1,2 may be a list, which is too little to turn 1.234 into a thousand.
        boolean weak = own.isEmpty() && !semicolons && mark == Numeral.Mark.COMMA;
        return marks.size() > 1 || weak ? UNDECIDED : of(mark);
    }

    Optional<Numeral.Mark> markOf(String number) {
        return switch (this) {
            case POINT -> Optional.of(Numeral.Mark.POINT);
            case COMMA -> Optional.of(Numeral.Mark.COMMA);
            case USUAL -> number.contains(".") ? Optional.of(Numeral.Mark.POINT) : Optional.empty();
            case UNDECIDED -> Optional.empty();
        };
    }
}
