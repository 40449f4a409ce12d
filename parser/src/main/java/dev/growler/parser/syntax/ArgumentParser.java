package dev.growler.parser.syntax;

import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads {@code (value, …, name => value, …)}. As in DuckDB, {@code :=} and {@code =} also name an argument. */
public final class ArgumentParser {
    private static final Set<String> NAMING = Set.of("=>", ":=", "=");

    private ArgumentParser() {}

    public static List<Argument> read(TokenCursor cursor) {
        var arguments = new ArrayList<Argument>();
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        cursor.expect("(");
        while (!cursor.at(")")) {
            Token start = cursor.peek();
            Optional<Identifier> name = name(cursor);
            if (name.isEmpty() && !names.isEmpty()) {
                throw cursor.expected("name => value, as this argument follows a named one");
            }
            if (name.isPresent() && !names.add(name.get().text())) {
                throw SyntaxErrors.syntax(start, "this argument is given twice");
            }
            arguments.add(new Argument(name, Fragments.expression(cursor)));
            if (!cursor.accept(",")) {
                break;
            }
        }
        cursor.expect(")");
        return List.copyOf(arguments);
    }

    private static Optional<Identifier> name(TokenCursor cursor) {
        if (!cursor.peek().isName() || !NAMING.contains(cursor.tokens().keyword(cursor.index() + 1))) {
            return Optional.empty();
        }
        Identifier name = cursor.label("an argument name");
        cursor.skip();
        return Optional.of(name);
    }
}
