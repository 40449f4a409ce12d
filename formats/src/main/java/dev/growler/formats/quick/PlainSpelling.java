package dev.growler.formats.quick;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.types.InferredType;
import dk.brics.automaton.Automaton;
import dk.brics.automaton.RegExp;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.iceberg.types.Type;

/**
 * One way to write the values of a type, in which DuckDB reads each as {@code Scalars} does. No such value fails to
 * convert, or would give its column another type than the sample did.
 */
interface PlainSpelling {
    /** The values, as bytes. */
    Automaton texts();

    /** Whether DuckDB's casts read the values as they are. */
    default boolean isStandard() {
        return true;
    }

    /** An expression that a cast turns into the value of this text. */
    default Sql standardise(Sql text) {
        return text;
    }

    /** A standard spelling that a regular expression describes. */
    record Matching(String pattern) implements PlainSpelling {
        @Override
        public Automaton texts() {
            return parse(pattern);
        }
    }

    /** For the types that are neither text, numbers nor truth values. Empty if the type has no plain spelling. */
    static Optional<PlainSpelling> ofQuoted(InferredType.Leaf leaf, ReadOptions options) {
        return leaf.type().typeId() == Type.TypeID.UUID
                ? Optional.of(new Matching("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"))
                : PlainDates.of(leaf, options.dateFormat());
    }

    static Automaton parse(String pattern) {
        return Automaton.minimize(new RegExp(pattern, RegExp.NONE).toAutomaton(false));
    }

    /** The text's bytes in UTF-8, each as a character. */
    static String bytes(String text) {
        return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
    }

    static Automaton anyByteBut(String bytes) {
        return Automaton.makeCharRange('\0', '\u00ff').minus(Automaton.makeCharSet(bytes));
    }
}
