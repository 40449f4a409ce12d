package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.value.RawValue;
import dk.brics.automaton.Automaton;
import dk.brics.automaton.RegExp;
import dk.brics.automaton.RunAutomaton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The cells of a CSV file that DuckDB reads as we do, as automata over bytes. Its casts take far more, such as 1.5 for an integer. */
final class PlainCells {
    private static final Automaton QUOTE = Automaton.makeChar('"');

    private final char delimiter;
    private final List<String> nulls;
    private final boolean quotedNulls;
    private final boolean quotesAll;
    private final Automaton doubtful;
    private final Map<String, RunAutomaton> made = new HashMap<>();
    private @Nullable RunAutomaton text;

    /**
     * @param quotedNulls whether a spelling of NULL is that in quotes too
     * @param quotesAll whether the file was taken to quote every cell, which a bare one disproves
     * @param doubtful the cells of text that only a look at the whole file can explain
     */
    PlainCells(char delimiter, List<String> nulls, boolean quotedNulls, boolean quotesAll, Automaton doubtful) {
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
        Automaton quoted = QUOTE.concatenate(escaped(anyBut("\\\""), backslash)).concatenate(QUOTE);
        Automaton signs = quoted.union(Automaton.makeString("\\."));
        if (delimiter != '\t' || options.quote().isPresent() || options.nulls().isPresent()) {
            return signs;
        }
        signs = signs.union(escaped(anyBut("\\"), Automaton.makeCharSet("\\Nbfnrtv0")));
        return headed ? signs : signs.union(Automaton.makeEmptyString());
    }

    /** Text that has backslashes, each of which starts one of these escapes. */
    private static Automaton escaped(Automaton plain, Automaton afterBackslash) {
        Automaton escape = Automaton.makeChar('\\').concatenate(afterBackslash);
        return plain.repeat()
                .concatenate(escape)
                .concatenate(plain.union(escape).repeat());
    }

    /** Empty if the type is not for a quick reading. */
    Optional<RunAutomaton> of(InferredType shape, RawValue.Kind kind, boolean quotedBlanks) {
        if (!(shape instanceof InferredType.Leaf leaf)) {
            return Optional.of(matching("#")).filter(cell -> shape instanceof InferredType.Nothing);
        }
        return leaf.type().typeId() == Type.TypeID.STRING
                ? Optional.of(text())
                : PlainSpelling.ofCell(leaf, kind)
                        .map(pattern -> matching(quotedBlanks ? "(" + pattern + ")?" : pattern));
    }

    /** The two readers differ on how many spaces may stand before an opening quote. */
    RunAutomaton text() {
        if (text == null) {
            Automaton inner = anyBut(delimiter + "\r\n");
            Automaton space = Automaton.makeCharRange('\0', ' ').intersection(inner);
            Automaton bare = inner.minus(space).minus(QUOTE).concatenate(inner.repeat());
            Automaton spaced = space.concatenate(inner.minus(QUOTE).repeat());
            Automaton inQuotes =
                    anyBut("\"").union(Automaton.makeString("\"\"")).repeat();
            Automaton cell = cell(bare.union(spaced).optional(), inQuotes);
            text = compile(cell.minus(doubtful));
        }
        return text;
    }

    /** In this library's patterns, # matches nothing and a bare bracket is all that groups. */
    private RunAutomaton matching(String pattern) {
        return made.computeIfAbsent(pattern, key -> {
            Automaton value = new RegExp(pattern.replace("(?:", "("), RegExp.EMPTY).toAutomaton();
            Automaton orNull = value;
            for (String spelling : nulls) {
                orNull = orNull.union(Automaton.makeString(new String(spelling.getBytes(UTF_8), ISO_8859_1))
                        .intersection(anyBut(delimiter + "\"\r\n").repeat()));
            }
            return compile(cell(orNull, quotedNulls ? orNull : value));
        });
    }

    private Automaton cell(Automaton bare, Automaton inQuotes) {
        Automaton quoted = QUOTE.concatenate(inQuotes).concatenate(QUOTE);
        return quotesAll ? quoted : quoted.union(bare);
    }

    private static Automaton anyBut(String characters) {
        return Automaton.makeAnyChar().minus(Automaton.makeCharSet(characters));
    }

    private static RunAutomaton compile(Automaton cell) {
        return new RunAutomaton(Automaton.minimize(cell), false);
    }
}
