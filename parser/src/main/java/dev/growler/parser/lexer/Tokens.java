package dev.growler.parser.lexer;

import dev.growler.parser.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The significant tokens of a statement, by index. They are read on demand, so that looking at the first words of a
 * long statement is cheap. Every index past the last token holds an empty symbol that matches nothing.
 */
public final class Tokens {
    private final Span text;
    private final Lexer lexer;
    private final List<Token> read = new ArrayList<>();

    public Tokens(Span text) {
        this.text = text;
        this.lexer = new Lexer(text);
    }

    public Token get(int index) {
        while (index >= read.size()) {
            Token next = lexer.next();
            if (next == null) {
                int end = read.isEmpty()
                        ? text.offset()
                        : read.get(read.size() - 1).end();
                return new Token(Kind.SYMBOL, "", end);
            }
            if (next.kind() != Kind.COMMENT) {
                read.add(next);
            }
        }
        return read.get(index);
    }

    /** Whether the statement ends here, with the text or with a semicolon. */
    public boolean endsAt(int index) {
        Token token = get(index);
        return token.text().isEmpty() || token.is(";");
    }

    /** The index at which the statement ends. */
    public int end() {
        int index = 0;
        while (!endsAt(index)) {
            index++;
        }
        return index;
    }

    /** Whether these words or symbols follow one another from the index on. */
    public boolean are(int index, String... wordsOrSymbols) {
        for (int i = 0; i < wordsOrSymbols.length; i++) {
            if (!get(index + i).is(wordsOrSymbols[i])) {
                return false;
            }
        }
        return true;
    }

    /** A word in upper case or a symbol, to switch on; empty for every other token. */
    public String keyword(int index) {
        Token token = get(index);
        return switch (token.kind()) {
            case WORD -> Characters.toUpperCase(token.text());
            case SYMBOL -> token.text();
            default -> "";
        };
    }

    /** The index after this token or, if it opens a bracket, after the one that closes it. */
    public int after(int index) {
        int next = index;
        int depth = 0;
        do {
            Token token = get(next++);
            if (token.kind() == Kind.SYMBOL) {
                switch (token.text()) {
                    case "(", "[", "{" -> depth++;
                    case ")", "]", "}" -> depth--;
                    default -> {}
                }
            }
        } while (depth > 0 && !endsAt(next));
        return next;
    }

    /** The text from one token up to, but without, a later one. */
    public Span span(int from, int to) {
        return text.slice(get(from).offset(), get(to - 1).end());
    }
}
