package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;

/** What a change gives of the rows that it has changed. */
public sealed interface Returning {
    /** The select list after RETURNING. */
    record Items(List<Span> items) implements Returning {}

    /** JDBC's generated keys: the columns with these names or positions or, without either, those whose values the table gives. */
    record Keys(List<String> names, List<Integer> positions) implements Returning {}
}
