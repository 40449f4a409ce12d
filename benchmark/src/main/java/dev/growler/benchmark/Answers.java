package dev.growler.benchmark;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds each answer to a question against the first. */
final class Answers {
    /** Of a quotient, engines keep different numbers of digits. */
    private static final int DOUBLE_DIGITS = 12;

    private final Map<String, List<?>> first = new HashMap<>();

    void check(String question, String engine, List<?> rows) {
        List<?> expected = first.computeIfAbsent(question, absent -> rows);
        if (!agree(expected, rows)) {
            throw new AssertionError(
                    "%s disagrees on %s: %.400s, and not %.400s".formatted(engine, question, rows, expected));
        }
    }

    /** In any order, as rows that tie have none. */
    static boolean agree(List<?> expected, List<?> rows) {
        var left = new ArrayDeque<Object>(expected);
        for (Object row : rows) {
            Optional<Object> partner =
                    left.stream().filter(other -> same(row, other)).findFirst();
            if (partner.isEmpty()) {
                return false;
            }
            left.remove(partner.get());
        }
        return left.isEmpty();
    }

    private static boolean same(Object one, Object other) {
        if (one instanceof List<?> these && other instanceof List<?> those) {
            return these.size() == those.size()
                    && IntStream.range(0, these.size())
                            .allMatch(i -> same(String.valueOf(these.get(i)), String.valueOf(those.get(i))));
        }
        if (one.equals(other)) {
            return true;
        }
        try {
            return sameNumber(new BigDecimal(one.toString()), new BigDecimal(other.toString()));
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /** To the last digit that both give. */
    private static boolean sameNumber(BigDecimal one, BigDecimal other) {
        BigDecimal halfUnit = one.ulp().max(other.ulp()).min(BigDecimal.ONE).divide(BigDecimal.valueOf(2));
        BigDecimal tolerance = one.scale() == other.scale() && one.scale() <= 6
                ? BigDecimal.ZERO
                : halfUnit.max(one.abs().movePointLeft(DOUBLE_DIGITS));
        return one.subtract(other).abs().compareTo(tolerance) <= 0;
    }

    static void expect(String answer, String expected) {
        if (!answer.equals(expected)) {
            throw new AssertionError("The answer is %s, not %s".formatted(answer, expected));
        }
    }
}
