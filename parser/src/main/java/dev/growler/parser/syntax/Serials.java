package dev.growler.parser.syntax;

import static java.util.Objects.requireNonNull;

import dev.growler.parser.ast.Generation;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Token;
import java.util.List;
import java.util.Map;

/** PostgreSQL's words for identity columns. */
public final class Serials {
    public static final Generation IDENTITY = new Generation.Identity(false, 1, 1);

    private static final Map<String, String> INTEGERS = Map.of("SERIAL", "INTEGER", "BIGSERIAL", "BIGINT");

    private Serials() {}

    public static boolean isOne(TypeName type) {
        return type instanceof TypeName.Simple simple
                && INTEGERS.containsKey(simple.name())
                && simple.arguments().isEmpty();
    }

    public static TypeName integerOf(TypeName serial) {
        return new TypeName.Simple(
                requireNonNull(INTEGERS.get(((TypeName.Simple) serial).name())), List.of(), serial.offset());
    }

    public static void refuseRestart(Token next) {
        if (next.is("RESTART")) {
            throw SyntaxErrors.notSupported("RESTART", "an identity column never gives a number twice", next.offset());
        }
    }
}
