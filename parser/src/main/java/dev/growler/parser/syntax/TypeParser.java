package dev.growler.parser.syntax;

import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a type in DuckDB's, Spark's or Iceberg's spelling. It stands outside the grammar because queries, which never
 * load Calcite, need it for the types that DuckDB prints.
 */
public final class TypeParser {
    private static final int DEEPEST = 200;

    /** Any other type may hold anything in its brackets, as {@code UNION(a INT)} does. */
    private static final Set<String> SIZED =
            Set.of("DECIMAL", "DEC", "NUMERIC", "FLOAT", "FIXED", "BINARY", "CHAR", "VARCHAR", "TIME", "TIMESTAMP");

    private static final List<String> SUFFIXES =
            List.of("PRECISION", "VARYING", "WITH TIME ZONE", "WITHOUT TIME ZONE", "WITH LOCAL TIME ZONE");

    /** Where the text comes from. */
    private enum Origin {
        STATEMENT,
        TEXT,
        RESULT
    }

    private final TokenCursor cursor;
    private final Origin origin;
    private int depth;
    /** Whether the first half of the {@code >>} at the cursor has closed a type. */
    private boolean halfClosed;

    private TypeParser(TokenCursor cursor, Origin origin) {
        this.cursor = cursor;
        this.origin = origin;
    }

    /** A type in a statement. */
    public static TypeName read(TokenCursor cursor) {
        return new TypeParser(cursor, Origin.STATEMENT).type();
    }

    /** A type and nothing else. DuckDB prints a collation as part of one, though it is no part of the values. */
    public static TypeName readWhole(TokenCursor cursor) {
        return new TypeParser(cursor, Origin.TEXT).whole();
    }

    /**
     * The type of a result's column or of a function's parameter, which need not be one that a table can hold. A union and a tuple
     * are read as structs, and the fields of a tuple have empty names.
     */
    public static TypeName readOfResult(String name) {
        return new TypeParser(new TokenCursor(new Tokens(new Span(name, 0)), 0), Origin.RESULT).whole();
    }

    private TypeName whole() {
        TypeName type = type();
        if (!cursor.atEnd()) {
            throw cursor.expected("the end of the type");
        }
        return type;
    }

    private TypeName type() {
        if (++depth > DEEPEST && origin != Origin.RESULT) {
            throw SyntaxErrors.syntax(cursor.peek(), "types may be nested only " + DEEPEST + " deep");
        }
        TypeName type = base();
        if (origin != Origin.STATEMENT && cursor.accept("COLLATE")) {
            cursor.name("a collation");
        }
        while (cursor.at("[") || cursor.at("ARRAY")) {
            cursor.accept("ARRAY");
            if (cursor.accept("[") && !cursor.accept("]")) {
                if (origin != Origin.RESULT || !cursor.accept("ANY")) {
                    cursor.integer();
                }
                cursor.expect("]");
            }
            type = new TypeName.ListOf(type, false, type.offset());
        }
        depth--;
        return type;
    }

    private TypeName base() {
        boolean reserved = origin != Origin.RESULT && ReservedWords.isReserved(cursor.tokens(), cursor.index());
        if (reserved && !cursor.at("ARRAY") && !cursor.at("UNION") && !cursor.at("NULL")) {
            throw cursor.expected("a type");
        }
        Identifier word = cursor.label("a type");
        String name = word.text().toUpperCase(Locale.ROOT);
        if (!cursor.at("(") && !cursor.at("<")) {
            return simple(name, word.offset());
        }
        return switch (name) {
            case "ARRAY", "LIST" -> list(open(), word.offset());
            case "MAP" -> map(open(), word.offset());
            case "STRUCT", "ROW" -> struct(open(), word.offset(), true);
            case "UNION", "TUPLE" ->
                origin == Origin.RESULT
                        ? struct(open(), word.offset(), name.equals("UNION"))
                        : simple(name, word.offset());
            default -> simple(name, word.offset());
        };
    }

    private TypeName simple(String firstWord, int offset) {
        var name = new StringBuilder(firstWord);
        while (cursor.accept(".")) {
            name.append('.').append(cursor.label("a type").text().toUpperCase(Locale.ROOT));
        }
        if (name.toString().equals("ENUM")
                && cursor.at("(")
                && cursor.tokens().get(cursor.index() + 1).kind() == Token.Kind.STRING) {
            return new TypeName.Simple(firstWord, List.of(), labels(), offset);
        }
        appendSuffix(name);
        List<Integer> arguments = arguments(firstWord);
        appendSuffix(name);
        return new TypeName.Simple(name.toString(), arguments, offset);
    }

    private List<String> labels() {
        var labels = new ArrayList<String>();
        cursor.expect("(");
        do {
            labels.add(cursor.string("a label"));
        } while (cursor.accept(",") && !cursor.at(")"));
        cursor.expect(")");
        return List.copyOf(labels);
    }

    private void appendSuffix(StringBuilder name) {
        if (cursor.peek().kind() != Token.Kind.WORD) {
            return;
        }
        for (String suffix : SUFFIXES) {
            if (cursor.accept(suffix.split(" ", -1))) {
                name.append(' ').append(suffix);
                return;
            }
        }
    }

    private List<Integer> arguments(String type) {
        boolean icebergsFixed = type.equals("FIXED") && cursor.at("[");
        if (!cursor.at("(") && !icebergsFixed) {
            return List.of();
        }
        if (!SIZED.contains(type) && cursor.tokens().get(cursor.index() + 1).kind() != Token.Kind.NUMBER) {
            cursor.skip();
            return List.of();
        }
        cursor.next();
        var arguments = new ArrayList<Integer>();
        do {
            arguments.add(cursor.integer());
        } while (cursor.accept(","));
        cursor.expect(icebergsFixed ? "]" : ")");
        return List.copyOf(arguments);
    }

    private TypeName list(String closing, int offset) {
        var list = new TypeName.ListOf(type(), cursor.accept("NOT", "NULL"), offset);
        close(closing);
        return list;
    }

    private TypeName map(String closing, int offset) {
        TypeName key = type();
        cursor.accept("NOT", "NULL");
        cursor.expect(",");
        var map = new TypeName.MapOf(key, type(), cursor.accept("NOT", "NULL"), offset);
        close(closing);
        return map;
    }

    private TypeName struct(String closing, int offset, boolean isNamed) {
        var fields = new ArrayList<ColumnDefinition>();
        while (!cursor.at(closing)) {
            fields.add(field(isNamed));
            if (!cursor.accept(",")) {
                break;
            }
        }
        close(closing);
        return new TypeName.StructOf(List.copyOf(fields), offset);
    }

    private ColumnDefinition field(boolean isNamed) {
        Token first = cursor.peek();
        // A key of JSON may be empty, and DuckDB makes a field of it all the same.
        Identifier name = origin == Origin.RESULT
                ? new Identifier(isNamed ? cursor.next().value() : "", first.offset())
                : cursor.label("a field name");
        cursor.accept(":");
        TypeName type = type();
        boolean required = false;
        Optional<Span> defaultValue = Optional.empty();
        Optional<String> comment = Optional.empty();
        while (true) {
            if (!required && cursor.accept("NOT", "NULL")) {
                required = true;
            } else if (defaultValue.isEmpty() && cursor.accept("DEFAULT")) {
                defaultValue = Optional.of(ConstantParser.read(cursor));
            } else if (comment.isEmpty() && cursor.accept("COMMENT")) {
                comment = Optional.of(cursor.string("a comment"));
            } else {
                return new ColumnDefinition(name, type, required, defaultValue, comment);
            }
        }
    }

    /** Moves past an opening bracket, and returns the one that closes it. */
    private String open() {
        return cursor.next().is("<") ? ">" : ")";
    }

    private void close(String closing) {
        if (closing.equals(">") && cursor.at(">>") && (halfClosed || depth > 1)) {
            if (halfClosed) {
                cursor.next();
            }
            halfClosed = !halfClosed;
        } else {
            cursor.expect(closing);
        }
    }
}
