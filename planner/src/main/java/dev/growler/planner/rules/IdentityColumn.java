package dev.growler.planner.rules;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.Sql;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column that numbers the rows which are given no value for it.
 *
 * @param always whether a statement may never give one
 * @param lastValue the furthest value that Growler has stored
 */
public record IdentityColumn(boolean always, long start, long step, OptionalLong lastValue) {
    private static final Pattern CLAUSE = Pattern.compile(
            "GENERATED (ALWAYS|BY DEFAULT) AS IDENTITY(?: \\(START WITH (-?\\d+) INCREMENT BY (-?[1-9]\\d*)\\))?");

    static IdentityColumn parse(String clause, Optional<String> lastValue) {
        Matcher parts = CLAUSE.matcher(clause);
        if (!parts.matches()) {
            throw TableRules.damaged(clause, null);
        }
        try {
            return new IdentityColumn(
                    parts.group(1).equals("ALWAYS"),
                    Long.parseLong(requireNonNullElse(parts.group(2), "1")),
                    Long.parseLong(requireNonNullElse(parts.group(3), "1")),
                    lastValue.stream().mapToLong(Long::parseLong).findAny());
        } catch (NumberFormatException e) {
            throw TableRules.damaged(clause, e);
        }
    }

    /** ALWAYS or BY DEFAULT. */
    public String mode() {
        return always ? "ALWAYS" : "BY DEFAULT";
    }

    /** Its declaration, which is also how it is stored. */
    public String clause() {
        return "GENERATED " + mode() + " AS IDENTITY"
                + (start == 1 && step == 1 ? "" : " (START WITH " + start + " INCREMENT BY " + step + ")");
    }

    public boolean ascends() {
        return step > 0;
    }

    /** Whether the value lies where the column has not counted to yet. */
    public boolean isAhead(long value) {
        return lastValue.isEmpty()
                ? (ascends() ? value >= start : value <= start)
                : (ascends() ? value > lastValue.getAsLong() : value < lastValue.getAsLong());
    }

    /** The same column once it has had this value. */
    public IdentityColumn having(long value) {
        return isAhead(value) ? new IdentityColumn(always, start, step, OptionalLong.of(value)) : this;
    }

    /** An expression for a value that is still to come. The next one has the number 1. */
    public Sql value(Sql number) {
        Sql taken = lastValue.isEmpty()
                ? Sql.number(-1)
                : Sql.of(
                        "(CAST(? AS HUGEINT) - ?) // ?",
                        Sql.number(lastValue.getAsLong()),
                        Sql.number(start),
                        Sql.number(step));
        return Sql.of("(? + (CAST(? AS HUGEINT) + ?) * ?)", Sql.number(start), taken, number, Sql.number(step));
    }
}
