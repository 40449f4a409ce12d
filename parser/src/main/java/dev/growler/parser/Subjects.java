package dev.growler.parser;

import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.parser.syntax.WithClause;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds the table or view that a statement is about, even if our grammar would refuse the statement. */
final class Subjects {
    private static final List<Phrase> BEFORE_THE_NAME = List.of(
            Phrase.of("INSERT", "[OR REPLACE|OR IGNORE]", "INTO|OVERWRITE", "[TABLE]"),
            Phrase.of("UPDATE|DELETE FROM|MERGE INTO"),
            Phrase.of("TRUNCATE", "[TABLE]"),
            Phrase.of("ANALYZE"),
            Phrase.of("DROP|ALTER", "TABLE|VIEW", "[IF EXISTS]"),
            Phrase.of("COMMENT ON", "TABLE|VIEW"));
    private static final Phrase DESCRIBE = Phrase.of("DESCRIBE|DESC", "[TABLE]");
    private static final Phrase CREATE_INDEX = Phrase.of("CREATE", "[UNIQUE]", "INDEX");

    private Subjects() {}

    static Optional<Name> of(Tokens tokens) {
        int start = tokens.are(0, "EXPLAIN") ? ExplainPrefix.at(tokens, 0).statement() : 0;
        return at(
                tokens, tokens.are(start, "WITH") ? WithClause.at(tokens, start).statement() : start);
    }

    private static Optional<Name> at(Tokens tokens, int start) {
        for (Phrase phrase : BEFORE_THE_NAME) {
            OptionalInt name = phrase.end(tokens, start);
            if (name.isPresent()) {
                return name(tokens, name.getAsInt());
            }
        }
        OptionalInt described = DESCRIBE.end(tokens, start);
        if (described.isPresent() && !StatementClassifier.describesQuery(tokens, start)) {
            return name(tokens, described.getAsInt());
        }
        if (tokens.are(start, "COMMENT", "ON", "COLUMN")) {
            return name(tokens, start + 3).flatMap(Subjects::parent);
        }
        if (CREATE_INDEX.startsAt(tokens, start)) {
            int on = start;
            while (!tokens.endsAt(on) && !tokens.are(on, "ON")) {
                on++;
            }
            return name(tokens, on + 1);
        }
        return StatementClassifier.copiesFromFile(tokens, start) ? name(tokens, start + 1) : Optional.empty();
    }

    private static Optional<Name> name(Tokens tokens, int start) {
        return new TokenCursor(tokens, start).tryName();
    }

    private static Optional<Name> parent(Name column) {
        List<String> table = column.parts().subList(0, column.parts().size() - 1);
        return table.isEmpty() ? Optional.empty() : Optional.of(new Name(table, column.offset()));
    }
}
