package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;

/** Compares sorted rows, which are too wide to print whole. */
final class Rows {
    private static final int CONTEXT = 80;

    private Rows() {}

    static void assertSame(String whose, List<String> actual, List<String> expected) {
        assertThat(actual.size()).as("the number of %s", whose).isEqualTo(expected.size());
        for (int i = 0; i < expected.size(); i++) {
            int at =
                    Arrays.mismatch(actual.get(i).toCharArray(), expected.get(i).toCharArray());
            if (at >= 0) {
                assertThat(excerpt(actual.get(i), at))
                        .as("%s, in the row %s", whose, excerpt(expected.get(i), 0))
                        .isEqualTo(excerpt(expected.get(i), at));
            }
        }
    }

    private static String excerpt(String row, int at) {
        return row.substring(Math.max(0, at - CONTEXT), Math.min(row.length(), at + CONTEXT));
    }
}
