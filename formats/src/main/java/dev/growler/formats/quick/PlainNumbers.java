package dev.growler.formats.quick;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.types.DecimalMark;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.NumberRange;
import dev.growler.formats.value.RawValue;
import dk.brics.automaton.Automaton;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Numbers with one decimal mark.
 *
 * @param rounds as in {@link InferredType.Leaf}
 * @param marking how a number such as 1,234 is read. If that is undecided, no such number is plain
 * @param grouped whether the other mark may separate thousands
 * @param longFloats whether there may be numbers that {@link LongFloat} has to check
 */
record PlainNumbers(Type type, boolean rounds, char mark, DecimalMark marking, boolean grouped, boolean longFloats)
        implements PlainSpelling {
    private static final String NON_FINITE = "NaN|nan|-?(inf|Inf|Infinity)";

    /** Numbers as JSON writes them. */
    static PlainNumbers ofLiterals(InferredType.Leaf leaf) {
        return new PlainNumbers(leaf.type(), leaf.rounds(), '.', DecimalMark.POINT, false, true);
    }

    static PlainNumbers ofCells(InferredType.Leaf leaf, RawValue.Kind kind, char delimiter, boolean mayGroup) {
        DecimalMark marking = leaf.marking(kind);
        boolean commas = marking == DecimalMark.COMMA
                || (marking == DecimalMark.UNDECIDED && kind == RawValue.Kind.SEMICOLON_CELL);
        char mark = commas ? ',' : '.';
        boolean shown = marking == DecimalMark.POINT || marking == DecimalMark.COMMA;
        return new PlainNumbers(leaf.type(), leaf.rounds(), mark, marking, mayGroup && shown, mark != delimiter);
    }

    @Override
    public Automaton texts() {
        Automaton plain = certain();
        Automaton all = grouped ? plain.union(withThousands(plain)) : plain;
        if (DuckTypes.isFloating(type)) {
            LongFloat check = type.typeId() == Type.TypeID.FLOAT ? LongFloat.SINGLE : LongFloat.DOUBLE;
            all = all.union(PlainSpelling.parse(NON_FINITE));
            all = longFloats ? all.union(check.texts(mark, plain)) : all;
        }
        return marking == DecimalMark.UNDECIDED ? all.minus(parse("-?[1-9][0-9]{0,2}[.][0-9]{3}([eE].*)?")) : all;
    }

    @Override
    public boolean isStandard() {
        return !grouped && (mark == '.' || isWhole());
    }

    @Override
    public Sql standardise(Sql text) {
        Sql digits = grouped ? Sql.of("replace(?, ?, '')", text, Sql.string(separator())) : text;
        return mark == '.' || isWhole() ? digits : Sql.of("replace(?, ',', '.')", digits);
    }

    /** The numbers that a double certainly holds. */
    Automaton shortDoubles() {
        return digits(NumberRange.DOUBLE_DIGITS);
    }

    /** A number with at most so many digits before the mark, and after it. */
    private Automaton decimal(int whole, int scale) {
        return parse("-?(0" + (whole == 0 ? "" : "|[1-9][0-9]{0," + (whole - 1) + "}") + ")" + fraction(scale));
    }

    /** The numbers without separators or exponents that the type holds as it has to. */
    Automaton certain() {
        if (type instanceof Types.DecimalType decimal) {
            return decimal(decimal.precision() - decimal.scale(), decimal.scale());
        } else if (isWhole()) {
            long most = type.typeId() == Type.TypeID.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
            return parse("0|-?(%s)|%s".formatted(upTo(Long.toString(most)), -most - 1));
        }
        int digits = type.typeId() == Type.TypeID.FLOAT ? NumberRange.FLOAT_DIGITS : NumberRange.DOUBLE_DIGITS;
        return rounds ? decimal(digits, 30) : digits(digits);
    }

    /** A pattern for the numbers from 1 to this one. The library's {@code makeMaxInteger} is slow to build. */
    private static String upTo(String most) {
        var pattern = new StringBuilder("[1-9][0-9]{0,%s}|%s".formatted(most.length() - 2, most));
        for (int i = 0; i < most.length(); i++) {
            int lowest = i == 0 ? 1 : 0;
            int highest = Character.digit(most.charAt(i), 10) - 1;
            if (lowest <= highest) {
                pattern.append(
                        "|%s[%s-%s][0-9]{%s}".formatted(most.substring(0, i), lowest, highest, most.length() - i - 1));
            }
        }
        return pattern.toString();
    }

    /** A whole number of four groups is left out, since it may be an IP address. */
    private Automaton withThousands(Automaton numbers) {
        String group = "(\\" + separator() + "[0-9]{3})";
        return parse("-?[1-9][0-9]{0,2}(%1$s{1,2}|%1$s+[.][0-9]+)".formatted(group))
                .intersection(numbers.shuffle(Automaton.makeString(separator()).repeat()));
    }

    /** A number with at most so many digits in all. */
    private Automaton digits(int count) {
        return parse(IntStream.rangeClosed(1, count)
                .mapToObj(whole -> (whole == 1 ? "[0-9]" : "[1-9][0-9]{" + (whole - 1) + "}") + fraction(count - whole))
                .collect(Collectors.joining("|", "-?(", ")")));
    }

    private static String fraction(int scale) {
        return scale == 0 ? "([.]0+)?" : "([.][0-9]{1," + scale + "}0*)?";
    }

    /** In the pattern, {@code [.]} stands for the mark. */
    private Automaton parse(String pattern) {
        return PlainSpelling.parse(pattern.replace("[.]", "\\" + mark));
    }

    private boolean isWhole() {
        return type.typeId() == Type.TypeID.INTEGER || type.typeId() == Type.TypeID.LONG;
    }

    private String separator() {
        return mark == '.' ? "," : ".";
    }
}
