package dev.growler.formats.quick;

import dev.growler.formats.file.ReadOptions;
import dk.brics.automaton.Automaton;
import dk.brics.automaton.RunAutomaton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells of a CSV file that DuckDB reads as we do, as automata over bytes. Its casts take far more, such as 1.5 for an integer. */
final class PlainCells {
    private static final Automaton QUOTE = Automaton.makeChar('"');

    private final char delimiter;
    private final List<String> nulls;
    private final boolean quotedNulls;
    private final boolean quotesAll;
    private final boolean blanks;
    private final Automaton doubtful;
    private final Map<PlainSpelling, RunAutomaton> made = new HashMap<>();
    private @Nullable RunAutomaton text;
    private @Nullable RunAutomaton none;

    /**
     * @param quotedNulls whether a spelling of NULL is that in quotes too
     * @param quotesAll whether the file was taken to quote every cell, which a bare one disproves
     * @param blanks whether a cell of another type than text may be empty, although that is no spelling of NULL
     * @param doubtful the cells of text that only a look at the whole file can explain
     */
    PlainCells(
            char delimiter,
            List<String> nulls,
            boolean quotedNulls,
            boolean quotesAll,
            boolean blanks,
            Automaton doubtful) {
        this.blanks = blanks;
        this.delimiter = delimiter;
        this.nulls = nulls;
        this.quotedNulls = quotedNulls;
        this.quotesAll = quotesAll;
        this.doubtful = doubtful;
    }

    /** The cells that may show a file to be an export of PostgreSQL or Spark, or that these would mean otherwise. */
    static Automaton signsOfEscapes(char delimiter, boolean headed, ReadOptions options) {
        if (options.escape().isPresent()) {
            return Automaton.makeEmpty();
        }
        Automaton backslash = Automaton.makeChar('\\');
        Automaton quoted = QUOTE.concatenate(escaped(PlainSpelling.anyByteBut("\\\""), backslash))
                .concatenate(QUOTE);
        Automaton signs = quoted.union(Automaton.makeString("\\."));
        if (delimiter != '\t' || options.quote().isPresent() || options.nulls().isPresent()) {
            return signs;
        }
        signs = signs.union(escaped(PlainSpelling.anyByteBut("\\"), Automaton.makeCharSet("\\Nbfnrtv0")));
        return headed ? signs : signs.union(Automaton.makeEmptyString());
    }

    /** Text that has backslashes, each of which starts one of these escapes. */
    private static Automaton escaped(Automaton plain, Automaton afterBackslash) {
        Automaton escape = Automaton.makeChar('\\').concatenate(afterBackslash);
        return plain.repeat()
                .concatenate(escape)
                .concatenate(plain.union(escape).repeat());
    }

    /** The two readers differ on how many spaces may stand before an opening quote. */
    RunAutomaton text() {
        if (text == null) {
            Automaton inner = PlainSpelling.anyByteBut(delimiter + "\r\n");
            Automaton space = Automaton.makeCharRange('\0', ' ').intersection(inner);
            Automaton bare = inner.minus(space).minus(QUOTE).concatenate(inner.repeat());
            Automaton spaced = space.concatenate(inner.minus(QUOTE).repeat());
            Automaton inQuotes = PlainSpelling.anyByteBut("\"")
                    .union(Automaton.makeString("\"\""))
                    .repeat();
            Automaton cell = cell(bare.union(spaced).optional(), inQuotes);
            text = compile(cell.minus(doubtful));
        }
        return text;
    }

    /** The cells of a column that has no value. An empty string would make it text. */
    RunAutomaton nulls() {
        if (none == null) {
            none = orNull(Automaton.makeEmpty());
        }
        return none;
    }

    RunAutomaton of(PlainSpelling spelling) {
        return made.computeIfAbsent(
                spelling, key -> orNull(blanks ? spelling.texts().optional() : spelling.texts()));
    }

    private RunAutomaton orNull(Automaton value) {
        Automaton orNull = value;
        for (String word : nulls) {
            orNull = orNull.union(Automaton.makeString(PlainSpelling.bytes(word)));
        }
        Automaton bare = without(orNull, delimiter + "\"\r\n");
        return compile(cell(bare, quotedNulls ? bare.union(value) : value));
    }

    private static Automaton without(Automaton texts, String bytes) {
        return texts.intersection(
                Automaton.makeAnyChar().minus(Automaton.makeCharSet(bytes)).repeat());
    }

    private Automaton cell(Automaton bare, Automaton inQuotes) {
        Automaton quoted = QUOTE.concatenate(inQuotes).concatenate(QUOTE);
        return quotesAll ? quoted : quoted.union(bare);
    }

    private static RunAutomaton compile(Automaton cell) {
        return new RunAutomaton(Automaton.minimize(cell), false);
    }
}
