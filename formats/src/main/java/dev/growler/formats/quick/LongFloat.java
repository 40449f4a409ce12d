package dev.growler.formats.quick;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.growler.formats.types.NumberRange;
import dk.brics.automaton.Automaton;
import java.math.BigDecimal;

/**
 * The check of a number whose spelling alone does not show that each digit is kept, such as 0.30000000000000004 or
 * 1e-07. An automaton asks for it by allowing a {@link #flag}, which is no byte, after the number.
 */
enum LongFloat {
    SINGLE('\u0100'),
    DOUBLE('\u0101');

    private static final int LONGEST = 50;

    final char flag;

    LongFloat(char flag) {
        this.flag = flag;
    }

    /** The numbers with a fraction or an exponent, but for those that need no check. */
    Automaton texts(char mark, Automaton certain) {
        String pattern = "-?((0|[1-9][0-9]*)\\%s[0-9]+([eE][-+]?[0-9]{1,2})?|[1-9]([eE][-+][0-9]|e[1-9])[0-9]?)";
        return PlainSpelling.parse(pattern.formatted(mark)).minus(certain).concatenate(optionalFlag());
    }

    Automaton optionalFlag() {
        return Automaton.makeChar(flag).optional();
    }

    /**
     * Whether the binary number prints as the same number. That is much quicker to find out than {@link NumberRange}'s
     * answer, and implies it except at a power of two. Jackson converts several times as fast as Java 17.
     */
    boolean keeps(String text) {
        String number = text.replace(',', '.');
        try {
            double binary =
                    this == SINGLE ? NumberInput.parseFloat(number, true) : NumberInput.parseDouble(number, true);
            String printed =
                    this == SINGLE ? NumberOutput.toString((float) binary, true) : NumberOutput.toString(binary, true);
            boolean printsAlike = printed.equals(number)
                    || (number.length() <= LONGEST && new BigDecimal(printed).compareTo(new BigDecimal(number)) == 0);
            return printsAlike && (!NumberRange.isPowerOfTwo(binary) || fits(new BigDecimal(number)));
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private boolean fits(BigDecimal number) {
        return this == SINGLE ? NumberRange.fitsFloat(number) : NumberRange.fitsDouble(number);
    }
}
