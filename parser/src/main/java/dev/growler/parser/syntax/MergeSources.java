package dev.growler.parser.syntax;

import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.Optional;

/** Reads what follows USING in a MERGE. */
public final class MergeSources {
    private MergeSources() {}

    public static Merge.Source read(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        int start = cursor.index();
        int end = end(tokens, start);

        return new Merge.Source(cursor.spanTo(end, "a table or a query in brackets"), name(tokens, start, end));
    }

    /** The source may be a join with conditions of its own, so it ends at the last one. */
    private static int end(Tokens tokens, int start) {
        int condition = -1;
        int next = start;
        while (!Fragments.endsClause(tokens, next)) {
            if (tokens.are(next, "ON") || tokens.are(next, "USING", "(")) {
                condition = next;
            }
            next = Fragments.after(tokens, next);
        }
        return condition < 0 ? next : condition;
    }

    private static Optional<Identifier> name(Tokens tokens, int start, int end) {
        for (int next = start; next < end; next = Fragments.after(tokens, next)) {
            if (tokens.are(next, "JOIN") || tokens.are(next, ",")) {
                return Optional.empty();
            }
        }
        return TableReferenceParser.at(tokens, start)
                .map(MergeSources::name)
                .or(() -> name(new TokenCursor(tokens, start)));
    }

    private static Identifier name(TableReference reference) {
        Name own = reference.name();
        return reference.alias().map(TableReference.Alias::name).orElse(new Identifier(own.last(), own.offset()));
    }

    private static Optional<Identifier> name(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        if (cursor.atName() && tokens.are(cursor.index() + 1, ":")) {
            return Optional.of(cursor.label("an alias"));
        }
        Optional<Identifier> own = relation(cursor);
        cursor.accept("WITH", "ORDINALITY");
        boolean aliased = cursor.accept("AS") || ReservedWords.allowsBareAlias(tokens, cursor.index());
        return aliased ? Optional.of(cursor.label("an alias")) : own;
    }

    /** Moves past a table, a function call, a file or a bracket, and returns the name that it has without an alias. */
    private static Optional<Identifier> relation(TokenCursor cursor) {
        if (cursor.tryName().isEmpty()) {
            cursor.skip();
            return Optional.empty();
        }
        Token last = cursor.tokens().get(cursor.index() - 1);
        if (cursor.at("(")) {
            cursor.skip();
        }
        return Optional.of(new Identifier(last.value(), last.offset()));
    }
}
