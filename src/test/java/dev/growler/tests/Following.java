package dev.growler.tests;

import dev.growler.jdbc.GrowlerConnection;
import java.nio.file.Path;
import java.sql.SQLException;

/** A process that runs one statement on a warehouse, and prints what that says meanwhile. */
public final class Following {
    private Following() {}

    public static void main(String[] arguments) throws SQLException {
        try (var warehouse = new Warehouse(Path.of(arguments[0]))) {
            warehouse.connection().unwrap(GrowlerConnection.class).listen(System.out::println);
            warehouse.run(arguments[1]);
        }
    }
}
