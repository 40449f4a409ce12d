package dev.growler.parser.syntax;

import dev.growler.parser.ast.Attach;
import dev.growler.parser.ast.Detach;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Property;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.ArrayList;

/** Reads ATTACH and DETACH, which come first in a script and so should not wait for Calcite. */
public final class Attachments {
    private Attachments() {}

    public static Statement read(TokenCursor cursor) {
        Statement statement =
                cursor.accept("DETACH") ? new Detach(cursor.identifier("the catalog's name")) : attach(cursor);
        if (!cursor.atEnd()) {
            throw cursor.expected("the end of the statement");
        }
        return statement;
    }

    private static Attach attach(TokenCursor cursor) {
        cursor.skip();
        boolean ifNotExists = cursor.accept("IF", "NOT", "EXISTS");
        Span target = ConstantParser.read(cursor);
        if (!cursor.accept("AS")) {
            throw cursor.expected("AS and a name for the catalog");
        }
        Identifier name = cursor.identifier("a name for the catalog");
        var properties = new ArrayList<Property>();
        if (cursor.accept("WITH")) {
            cursor.expect("(");
            do {
                int offset = cursor.peek().offset();
                String key = cursor.peek().kind() == Token.Kind.STRING ? cursor.string("a property") : dotted(cursor);
                cursor.expect("=");
                properties.add(new Property(new Identifier(key, offset), Fragments.expression(cursor)));
            } while (cursor.accept(","));
            cursor.expect(")");
        }
        return new Attach(target, name, ifNotExists, properties);
    }

    private static String dotted(TokenCursor cursor) {
        String word = cursor.label("a property").text();
        return cursor.accept(".") ? word + "." + dotted(cursor) : word;
    }
}
