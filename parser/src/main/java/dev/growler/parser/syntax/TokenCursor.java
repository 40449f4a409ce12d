package dev.growler.parser.syntax;

import dev.growler.common.GrowlerException;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A place in a statement. Each method that reads something moves past it, or fails by naming what it expected. */
public final class TokenCursor {
    private final Tokens tokens;
    private int index;

    public TokenCursor(Tokens tokens, int index) {
        this.tokens = tokens;
        this.index = index;
    }

    public Tokens tokens() {
        return tokens;
    }

    public int index() {
        return index;
    }

    public Token peek() {
        return tokens.get(index);
    }

    public Token next() {
        return tokens.get(index++);
    }

    /** Moves past this token or, if it opens a bracket, past the one that closes it. */
    public void skip() {
        index = tokens.after(index);
    }

    public boolean at(String... wordsOrSymbols) {
        return tokens.are(index, wordsOrSymbols);
    }

    public boolean atName() {
        return ReservedWords.allowsName(tokens, index);
    }

    public boolean atEnd() {
        return tokens.endsAt(index);
    }

    public boolean accept(String... wordsOrSymbols) {
        boolean found = at(wordsOrSymbols);
        index += found ? wordsOrSymbols.length : 0;
        return found;
    }

    public void expect(String symbol) {
        if (!accept(symbol)) {
            throw expected('"' + symbol + '"');
        }
    }

    public Identifier identifier(String what) {
        if (ReservedWords.isReserved(tokens, index)) {
            throw expected(what + " (" + tokens.keyword(index) + " is reserved; to use it as a name, double-quote it)");
        }
        return label(what);
    }

    /** A name in a place where even a reserved word can be nothing else. */
    public Identifier label(String what) {
        if (!peek().isName() || peek().value().isEmpty()) {
            throw expected(what);
        }
        Token name = next();
        return new Identifier(name.value(), name.offset());
    }

    public Name name(String what) {
        Identifier first = identifier(what);
        var parts = new ArrayList<>(List.of(first.text()));
        while (accept(".")) {
            parts.add(label("a name after the dot").text());
        }
        return new Name(List.copyOf(parts), first.offset());
    }

    /** A name, if one follows. */
    public Optional<Name> tryName() {
        if (!atName()) {
            return Optional.empty();
        }
        int offset = peek().offset();
        var parts = new ArrayList<>(List.of(next().value()));
        while (at(".") && tokens.get(index + 1).isName()) {
            index++;
            parts.add(next().value());
        }
        return at(".") ? Optional.empty() : Optional.of(new Name(List.copyOf(parts), offset));
    }

    public String string(String what) {
        if (peek().kind() != Token.Kind.STRING) {
            throw expected(what + " in single quotes");
        }
        return next().value();
    }

    public int integer() {
        return (int) wholeNumber(Integer.MAX_VALUE);
    }

    public long wholeNumber(long largest) {
        try {
            if (peek().kind() == Token.Kind.NUMBER) {
                long number = Long.parseLong(peek().text().replace("_", ""));
                if (number <= largest) {
                    index++;
                    return number;
                }
            }
        } catch (NumberFormatException e) {
            throw expected("a whole number from 0 to " + largest);
        }
        throw expected("a whole number from 0 to " + largest);
    }

    /** The text from here up to the token at the given index, which must be at least one token. */
    public Span spanTo(int end, String what) {
        if (end <= index) {
            throw expected(what);
        }
        Span span = tokens.span(index, end);
        index = end;
        return span;
    }

    /** The text from an earlier token up to here. */
    public Span spanFrom(int start) {
        return tokens.span(start, index);
    }

    public GrowlerException expected(String what) {
        return SyntaxErrors.syntax(peek(), "expected " + what);
    }
}
