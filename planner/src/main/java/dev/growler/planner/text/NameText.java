package dev.growler.planner.text;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.ReservedWords;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A name as a user would write it: in quotes only where it needs them. */
public final class NameText {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private NameText() {}

    public static String of(String name) {
        // A bare LIKE among a table's columns would be a clause.
        return PLAIN.matcher(name).matches()
                        && !Names.match(name, "like")
                        && ReservedWords.allowsName(new Tokens(new Span(name, 0)), 0)
                ? name
                : Sql.name(name).text();
    }

    public static String of(Stream<String> parts) {
        return parts.map(NameText::of).collect(Collectors.joining("."));
    }

    /** The dotted name of a column or a nested field. */
    public static String ofField(Schema schema, int fieldId) {
        return of(FieldPaths.of(schema.asStruct(), fieldId).stream().map(Types.NestedField::name));
    }
}
