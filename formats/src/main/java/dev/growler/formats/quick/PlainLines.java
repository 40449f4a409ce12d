package dev.growler.formats.quick;

import dk.brics.automaton.RunAutomaton;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Tells whether every line of a file has just the cells that DuckDB reads as we do. The cells' automata are chained
 * into one table, so a byte costs one look-up: far less than tests in SQL would.
 */
final class PlainLines {
    private static final int BYTES = 256;
    private static final int BLOCK = 1 << 20;
    /** A look-up waits for the one before it, so each thread walks four stretches of a block at once. */
    private static final int ABREAST = 4;

    private static final int STRETCHES = 8 * ABREAST;

    /** A state is the offset of its row in the table. That of no hope is 0, and leads only to itself. */
    private final int[] table;
    /** Bytes that no cell tells apart share a column of the table. */
    private final int[] kinds = new int[BYTES];

    private final byte[] block = new byte[BLOCK];
    private final int width;
    private final int header;
    private final int afterReturn;
    private final int lineStart;

    PlainLines(List<RunAutomaton> cells, char delimiter) {
        var firsts = new TreeSet<Character>();
        for (char special : List.of(delimiter, '\r', '\n')) {
            firsts.addAll(List.of(special, (char) (special + 1)));
        }
        cells.stream()
                .distinct()
                .forEach(cell -> String.valueOf(cell.getCharIntervals()).chars().forEach(c -> firsts.add((char) c)));
        List<Character> examples = List.copyOf(firsts.headSet((char) BYTES));
        IntStream.range(0, BYTES)
                .forEach(b -> kinds[b] = firsts.headSet((char) b, true).size() - 1);
        width = examples.size();
        header = width;
        afterReturn = 2 * width;
        int first = 3 * width;
        lineStart = first + cells.get(0).getInitialState() * width;
        table = new int[first + cells.stream().mapToInt(RunAutomaton::getSize).sum() * width];
        Arrays.fill(table, header, header + width, header);
        for (int i = 0; i < cells.size(); i++) {
            RunAutomaton cell = cells.get(i);
            int next = first + cell.getSize() * width;
            for (int state = 0; state < cell.getSize(); state++) {
                int row = first + state * width;
                for (int kind = 0; kind < width; kind++) {
                    int target = cell.step(state, examples.get(kind));
                    table[row + kind] = target < 0 ? 0 : first + target * width;
                }
                if (cell.isAccept(state) && i < cells.size() - 1) {
                    table[row + kinds[delimiter]] = next + cells.get(i + 1).getInitialState() * width;
                } else if (cell.isAccept(state)) {
                    allowLineEnd(row);
                }
            }
            first = next;
        }
        allowLineEnd(lineStart);
        table[header + kinds['\n']] = lineStart;
        table[afterReturn + kinds['\n']] = lineStart;
    }

    boolean fill(InputStream bytes, boolean headed, Runnable checkCancelled) throws IOException {
        int state = headed ? header : lineStart;
        for (int length; state != 0 && (length = bytes.readNBytes(block, 0, BLOCK)) > 0; ) {
            checkCancelled.run();
            state = walk(length, state);
        }
        return table[state + kinds['\n']] == lineStart;
    }

    /** Each stretch is taken to start a line. One that starts in a line, or after a break in quotes, is walked again. */
    private int walk(int length, int state) {
        int[] starts = new int[STRETCHES + 1];
        for (int i = 1; i <= STRETCHES; i++) {
            int at = Math.max(starts[i - 1], length * i / STRETCHES);
            while (at < length && (at == 0 || block[at - 1] != '\n')) {
                at++;
            }
            starts[i] = at;
        }
        int[] ends = new int[STRETCHES];
        IntStream.range(0, STRETCHES / ABREAST).parallel().forEach(group -> walkAbreast(starts, ends, group * ABREAST));
        int at = state;
        for (int i = 0; i < STRETCHES; i++) {
            at = at == lineStart ? ends[i] : walkAlone(starts[i], starts[i + 1], at);
        }
        return at;
    }

    private void walkAbreast(int[] starts, int[] ends, int first) {
        int steps = IntStream.range(first, first + ABREAST)
                .map(i -> starts[i + 1] - starts[i])
                .min()
                .orElseThrow();
        int atA = starts[first];
        int atB = starts[first + 1];
        int atC = starts[first + 2];
        int atD = starts[first + 3];
        int a = lineStart;
        int b = lineStart;
        int c = lineStart;
        int d = lineStart;
        for (int i = 0; i < steps; i++) {
            a = step(a, atA + i);
            b = step(b, atB + i);
            c = step(c, atC + i);
            d = step(d, atD + i);
        }
        int[] reached = {a, b, c, d};
        for (int i = 0; i < ABREAST; i++) {
            ends[first + i] = walkAlone(starts[first + i] + steps, starts[first + i + 1], reached[i]);
        }
    }

    private int walkAlone(int from, int to, int state) {
        int at = state;
        for (int i = from; i < to; i++) {
            at = step(at, i);
        }
        return at;
    }

    private int step(int state, int index) {
        return table[state + kinds[block[index] & 0xFF]];
    }

    private void allowLineEnd(int state) {
        table[state + kinds['\n']] = lineStart;
        table[state + kinds['\r']] = afterReturn;
    }
}
