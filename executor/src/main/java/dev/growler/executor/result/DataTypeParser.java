package dev.growler.executor.result;

import java.util.ArrayList;
import java.util.List;

/** Recovers a type's structure from its name, which is all that DuckDB's driver tells of it. */
final class DataTypeParser {
    private DataTypeParser() {}

    static DataType parse(String name) {
        if (name.endsWith("]")) {
            DataType element = parse(name.substring(0, name.lastIndexOf('[')));
            return new DataType(TypeKind.LIST, name, 0, 0, List.of(new Column("element", element)));
        }
        int open = name.indexOf('(');
        if (open < 0 || !name.endsWith(")")) {
            return new DataType(TypeKind.named(name), name, 0, 0, List.of());
        }
        String head = name.substring(0, open);
        TypeKind kind = TypeKind.named(head);
        List<String> arguments = split(name.substring(open + 1, name.length() - 1), ',');
        if (kind == TypeKind.DECIMAL) {
            int precision = Integer.parseInt(arguments.get(0));
            return new DataType(kind, name, precision, Integer.parseInt(arguments.get(1)), List.of());
        }
        return new DataType(kind, name, 0, 0, children(head, arguments));
    }

    private static List<Column> children(String head, List<String> arguments) {
        var children = new ArrayList<Column>();
        for (String argument : arguments) {
            int index = children.size();
            switch (head) {
                case "STRUCT", "UNION" -> children.add(field(argument));
                case "TUPLE" -> children.add(new Column(StructValue.positionalName(index), parse(argument)));
                case "MAP" -> children.add(new Column(index == 0 ? "key" : "value", parse(argument)));
                default -> {}
            }
        }
        return children;
    }

    private static Column field(String nameAndType) {
        String name = split(nameAndType, ' ').get(0);
        DataType type = parse(nameAndType.substring(name.length()).strip());
        boolean quoted = name.startsWith("\"");
        return new Column(quoted ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name, type);
    }

    /** Cuts at the separators that lie outside quotes and parentheses. */
    private static List<String> split(String text, char separator) {
        var parts = new ArrayList<String>();
        int start = 0;
        int depth = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == separator && depth == 0) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (start < text.length()) {
            parts.add(text.substring(start).strip());
        }
        return parts;
    }
}
