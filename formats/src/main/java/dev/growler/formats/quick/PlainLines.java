package dev.growler.formats.quick;

import dev.growler.formats.file.SourceFile;
import dk.brics.automaton.RunAutomaton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Tells whether every line of a file has just the cells that DuckDB reads as we do. The cells' automata are chained
 * into one table, so a byte costs one look-up: far less than tests in SQL would.
 */
final class PlainLines {
    private static final int BYTES = 256;
    private static final int BLOCK = 1 << 19;
    /** A look-up waits for the one before it, so each thread walks four stretches of a block at once. */
    private static final int ABREAST = 4;

    /** The state after a byte that is not plain. It leads only to itself. */
    private static final int FAILED = 0;

    /** A state is the offset of its row in the table. That is odd if the state asks for a {@link LongFloat}. */
    private final int[] table;
    /** Bytes that no cell tells apart share a column of the table. */
    private final int[] kinds = new int[BYTES];

    private final boolean[] inNumbers = new boolean[BYTES];
    private final BitSet singles = new BitSet();
    private final byte[][] blocks = new byte[Runtime.getRuntime().availableProcessors()][];
    private final int header;
    private final int afterReturn;
    private final int lineStart;

    PlainLines(List<RunAutomaton> cells, char delimiter) {
        "0123456789+-.,eE".chars().forEach(c -> inNumbers[c] = c != delimiter);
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
        int width = (examples.size() + 2) / 2 * 2;
        header = width;
        afterReturn = 2 * width;
        int first = 3 * width;
        lineStart = first + cells.get(0).getInitialState() * width;
        table = new int[first + cells.stream().mapToInt(RunAutomaton::getSize).sum() * width];
        Arrays.fill(table, header, header + width, header);
        for (int i = 0; i < cells.size(); i++) {
            RunAutomaton cell = cells.get(i);
            int[] rows = rows(cell, first, width);
            first += cell.getSize() * width;
            for (int state = 0; state < rows.length; state++) {
                for (int kind = 0; kind < examples.size(); kind++) {
                    int target = cell.step(state, examples.get(kind));
                    table[rows[state] + kind] = target < 0 ? FAILED : rows[target];
                }
                if (cell.isAccept(state) && i < cells.size() - 1) {
                    table[rows[state] + kinds[delimiter]] =
                            first + cells.get(i + 1).getInitialState() * width;
                } else if (cell.isAccept(state)) {
                    allowLineEnd(rows[state]);
                }
            }
        }
        allowLineEnd(lineStart);
        table[header + kinds['\n']] = lineStart;
        table[afterReturn + kinds['\n']] = lineStart;
    }

    boolean fill(List<SourceFile> files, boolean headed, Runnable checkCancelled) {
        return files.stream().allMatch(file -> {
            try (InputStream bytes = file.open()) {
                var pass = new Pass(bytes, headed ? header : lineStart, checkCancelled);
                long threads = Math.min(blocks.length, 1 + file.path().toFile().length() / BLOCK);
                IntStream.range(0, (int) threads).parallel().forEach(pass::run);
                return table[pass.end() + kinds['\n']] == lineStart;
            } catch (IOException e) {
                throw file.failure(e);
            }
        });
    }

    /** The walk through one file. Threads take turns to read a block, and each walks its own while another reads. */
    private final class Pass {
        private final InputStream bytes;
        private final Runnable checkCancelled;
        private byte[] rest = {};

        /** The state at the end of the blocks that have been taken. */
        private CompletableFuture<Integer> state;

        /** The state in which lines are taken to start. In a JSON array, that is another than the first line's. */
        private volatile int likely = lineStart;

        private volatile boolean ended;

        Pass(InputStream bytes, int start, Runnable checkCancelled) {
            this.bytes = bytes;
            this.checkCancelled = checkCancelled;
            this.state = CompletableFuture.completedFuture(start);
        }

        void run(int thread) {
            if (blocks[thread] == null) {
                blocks[thread] = new byte[BLOCK + 1];
            }
            while (!ended) {
                var after = new CompletableFuture<Integer>();
                try {
                    after.complete(walkNext(blocks[thread], after));
                } catch (IOException | RuntimeException e) {
                    after.completeExceptionally(e);
                } finally {
                    after.complete(FAILED);
                }
                if (after.isCompletedExceptionally() || after.join() == FAILED) {
                    ended = true;
                }
            }
        }

        int end() throws IOException {
            try {
                return state.join();
            } catch (CompletionException e) {
                if (e.getCause() instanceof IOException failure) {
                    throw failure;
                }
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            }
        }

        private int walkNext(byte[] block, CompletableFuture<Integer> after) throws IOException {
            CompletableFuture<Integer> before;
            int length;
            synchronized (this) {
                before = state;
                state = after;
                checkCancelled.run();
                System.arraycopy(rest, 0, block, 0, rest.length);
                int filled = rest.length + bytes.readNBytes(block, rest.length, BLOCK - rest.length);
                length = filled < BLOCK ? filled : cut(block);
                if (length == 0 && filled > 0) {
                    return FAILED;
                } else if (filled < BLOCK) {
                    ended = true;
                }
                rest = Arrays.copyOfRange(block, length, filled);
            }
            block[length] = '\n';
            int end = walk(block, length, likely, before::join);
            likely = end;
            return end;
        }
    }

    /** Each stretch is taken to start in the likely state. One that does not, as after a break in quotes, is walked again. */
    private int walk(byte[] block, int length, int likely, IntSupplier before) {
        int[] starts = new int[ABREAST + 1];
        for (int i = 1; i <= ABREAST; i++) {
            int at = Math.max(starts[i - 1], length * i / ABREAST);
            while (at < length && (at == 0 || block[at - 1] != '\n')) {
                at++;
            }
            starts[i] = at;
        }
        int[] ends = walkAbreast(block, starts, likely);
        int state = before.getAsInt();
        for (int i = 0; i < ABREAST; i++) {
            state = state == likely ? ends[i] : walkAlone(block, starts[i], starts[i + 1], state);
        }
        return state;
    }

    private int[] walkAbreast(byte[] block, int[] starts, int first) {
        int steps = IntStream.range(0, ABREAST)
                .map(i -> starts[i + 1] - starts[i])
                .min()
                .orElseThrow();
        int[] states = {first, first, first, first};
        for (int done = 0; done < steps; ) {
            done = advance(block, starts, states, done, steps);
            for (int i = 0; i < ABREAST; i++) {
                states[i] = checked(states[i], block, starts[i] + done - 1);
            }
        }
        Arrays.setAll(states, i -> walkAlone(block, starts[i] + steps, starts[i + 1], states[i]));
        return states;
    }

    /** Steps through all stretches until one has a number to check, and returns how far it got. */
    private int advance(byte[] block, int[] starts, int[] states, int from, int to) {
        int atA = starts[0];
        int atB = starts[1];
        int atC = starts[2];
        int atD = starts[3];
        int a = states[0];
        int b = states[1];
        int c = states[2];
        int d = states[3];
        int i = from;
        for (; i < to; i++) {
            a = step(a, block[atA + i]);
            b = step(b, block[atB + i]);
            c = step(c, block[atC + i]);
            d = step(d, block[atD + i]);
            if (((a | b | c | d) & 1) != 0) {
                i++;
                break;
            }
        }
        states[0] = a;
        states[1] = b;
        states[2] = c;
        states[3] = d;
        return i;
    }

    private int walkAlone(byte[] block, int from, int to, int start) {
        int state = start;
        for (int i = from; i < to && state != FAILED; i++) {
            state = checked(step(state, block[i]), block, i);
        }
        return state;
    }

    private int step(int state, byte next) {
        return table[state + kinds[next & 0xFF]];
    }

    /** The state after the byte at this index, unless a long number ends there that does not pass its check. */
    private int checked(int state, byte[] block, int index) {
        if ((state & 1) == 0 || inNumbers[block[index + 1] & 0xFF]) {
            return state;
        }
        int start = numberStart(block, index + 1);
        var number = new String(block, start, index + 1 - start, StandardCharsets.ISO_8859_1);
        return (singles.get(state) ? LongFloat.SINGLE : LongFloat.DOUBLE).keeps(number) ? state : FAILED;
    }

    private int numberStart(byte[] block, int end) {
        int start = end;
        while (start > 0 && inNumbers[block[start - 1] & 0xFF]) {
            start--;
        }
        return start;
    }

    /** Where a full block is cut: after its last line, or else before a number that may go on. */
    private int cut(byte[] block) {
        int end = BLOCK;
        while (end > 0 && block[end - 1] != '\n') {
            end--;
        }
        return end > 0 ? end : numberStart(block, BLOCK);
    }

    private int[] rows(RunAutomaton cell, int first, int width) {
        int[] rows = new int[cell.getSize()];
        for (int state = 0; state < rows.length; state++) {
            boolean single = cell.step(state, LongFloat.SINGLE.flag) >= 0;
            rows[state] = first + state * width + (single || cell.step(state, LongFloat.DOUBLE.flag) >= 0 ? 1 : 0);
            singles.set(rows[state], single);
        }
        return rows;
    }

    private void allowLineEnd(int state) {
        table[state + kinds['\n']] = lineStart;
        table[state + kinds['\r']] = afterReturn;
    }
}
