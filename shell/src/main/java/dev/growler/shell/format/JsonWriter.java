package dev.growler.shell.format;

import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One object a line: alone, or as the elements of one array a result. */
record JsonWriter(Output out, boolean asArray) implements ResultWriter {
    static JsonWriter array(Output out) {
        return new JsonWriter(out, true);
    }

    static JsonWriter lines(Output out) {
        return new JsonWriter(out, false);
    }

    @Override
    public void write(OutputRows rows) throws SQLException {
        List<String> keys = keys(rows.columns());
        StringBuilder line = new StringBuilder(asArray ? "[" : "");
        boolean more = rows.next();
        if (!more && asArray) {
            out.line("[]");
        }
        while (more) {
            line.append('{');
            for (int i = 0; i < keys.size(); i++) {
                line.append(i == 0 ? "" : ",").append(keys.get(i)).append(':');
                JsonValue.append(line, rows.columns().get(i).type(), rows.value(i));
            }
            line.append('}');
            more = rows.next();
            if (asArray) {
                line.append(more ? ',' : ']');
            }
            out.line(line);
            line.setLength(0);
        }
    }

    /** Readers keep one value of a repeated key, so a repeated name gets a number that no other column has. */
    private static List<String> keys(List<OutputColumn> columns) {
        Set<String> taken =
                new HashSet<>(columns.stream().map(OutputColumn::name).toList());
        Set<String> seen = new HashSet<>();
        List<String> keys = new ArrayList<>();
        for (OutputColumn column : columns) {
            String name = column.name();
            if (!seen.add(name)) {
                for (int number = 1; !taken.add(name); number++) {
                    name = column.name() + "_" + number;
                }
            }
            StringBuilder key = new StringBuilder();
            Json.string(key, name);
            keys.add(key.toString());
        }
        return keys;
    }
}
