package dev.growler.parser;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.GrowlerException;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.ast.Value;
import dev.growler.parser.lexer.Span;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.function.Function;

/** Prints what a text parses to on one line, without what is empty or false, and checks each span against the text. */
final class Outline {
    /** Statements seldom start their script, so none here does. */
    private static final int OFFSET = 1000;

    private final Span text;

    private Outline(Span text) {
        this.text = text;
    }

    static String of(String sql) {
        return of(new Span(sql, OFFSET), StatementParser::parse);
    }

    static String of(Span text, Function<Span, Object> parser) {
        var outline = new Outline(text);
        try {
            return outline.print(parser.apply(text));
        } catch (GrowlerException e) {
            int column = e.offset().orElseThrow() - text.offset() + 1;
            assertThat(column).isBetween(1, text.text().length() + 1);
            assertThat(e.getMessage()).hasLineCount(1);
            return e.state() + " " + column + ": " + e.getMessage();
        }
    }

    private String print(Object node) {
        if (node instanceof Span span) {
            assertThat(text.slice(span.offset(), span.end())).isEqualTo(span);
            return "`" + span.text().replace("\n", "\\n") + "`";
        } else if (node instanceof Value value) {
            return value.isDefault() ? "DEFAULT" : print(value.text());
        } else if (node instanceof Identifier identifier) {
            return identifier.text();
        } else if (node instanceof Name name) {
            return String.join("/", name.parts());
        } else if (node instanceof TypeName.Simple type) {
            return type.name() + (type.arguments().isEmpty() ? "" : print(type.arguments()));
        } else if (node instanceof List<?> list) {
            return list.stream().map(this::print).collect(joining(", ", "[", "]"));
        } else if (node instanceof Optional<?> optional) {
            return optional.map(this::print).orElse("none");
        } else if (node instanceof OptionalInt number) {
            return String.valueOf(number.orElseThrow());
        } else if (node instanceof OptionalLong number) {
            return String.valueOf(number.orElseThrow());
        }
        return node instanceof Record record ? printRecord(record) : node.toString();
    }

    private String printRecord(Record record) {
        var parts = new StringJoiner(" ", record.getClass().getSimpleName() + "(", ")");
        RecordComponent[] components = record.getClass().getRecordComponents();
        for (RecordComponent component : components) {
            Object value = read(record, component);
            if (value.equals(true)) {
                parts.add(component.getName());
            } else if (!isBlank(value) && !component.getName().equals("offset")) {
                parts.add((component == components[0] && !(value instanceof Optional) ? "" : component.getName() + "=")
                        + print(value));
            }
        }
        return parts.toString();
    }

    private static boolean isBlank(Object value) {
        return List.of(false, List.of(), Optional.empty(), OptionalInt.empty(), OptionalLong.empty())
                .contains(value);
    }

    private static Object read(Record record, RecordComponent component) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
