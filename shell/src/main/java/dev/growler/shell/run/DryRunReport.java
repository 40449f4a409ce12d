package dev.growler.shell.run;

import dev.growler.common.Words;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Optional;
import java.util.StringJoiner;

/** Words what a connection's open transaction would change. */
final class DryRunReport {
    private DryRunReport() {}

    static String of(Connection connection) throws SQLException {
        var lines = new StringJoiner("\n  ", "Dry run: nothing was changed. A real run would change:\n  ", "")
                .setEmptyValue("Dry run: nothing was changed, and a real run would change nothing either");
        try (Statement statement = connection.createStatement();
                ResultSet change = statement.executeQuery("CALL pending_changes()")) {
            while (change.next()) {
                var line = new StringJoiner("; ", change.getString("name") + ": ", "").add(change.getString("action"));
                counts(change, "row", "inserted", "updated", "deleted").ifPresent(line::add);
                counts(change, "file", "added", "removed", "deleted").ifPresent(line::add);
                lines.add(line.toString());
            }
        }
        return lines.toString();
    }

    private static Optional<String> counts(ResultSet change, String noun, String... participles) throws SQLException {
        var parts = new ArrayList<String>();
        for (String participle : participles) {
            long count = change.getLong(noun + "s_" + participle);
            if (count > 0) {
                parts.add((parts.isEmpty() ? Words.count(count, noun) : String.valueOf(count)) + " " + participle);
            }
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", parts));
    }
}
