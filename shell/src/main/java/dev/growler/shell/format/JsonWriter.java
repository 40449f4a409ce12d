package dev.growler.shell.format;

import dev.growler.shell.io.Output;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One object a line: alone, or as the elements of one array a result. */
record JsonWriter(Output out, boolean asArray) implements ResultWriter {

    @Override
    public void write(OutputRows rows) throws SQLException {
        List<String> keys = keys(rows.columns());
        var row = new LinkedHashMap<String, @Nullable Object>();
        boolean more = rows.next();
        if (!more && asArray) {
            out.line("[]");
        }
        for (String opening = "["; more; opening = "") {
            for (int i = 0; i < keys.size(); i++) {
                row.put(keys.get(i), JsonValue.of(rows.columns().get(i).type(), rows.value(i)));
            }
            more = rows.next();
            out.line(asArray ? opening + Json.write(row) + (more ? ',' : ']') : Json.write(row));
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
            keys.add(name);
        }
        return keys;
    }
}
