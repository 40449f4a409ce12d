package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.jdbc.GrowlerConnection;
import dev.growler.tests.Program;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A check of a SQL catalog passes only if its user can commit. */
@Tag("peers")
class CatalogPrivilegesTest {
    @TempDir
    Path folder;

    @Test
    void onPostgresql() throws Exception {
        try (Program server = Servers.postgresql();
                var owner = new Client(DriverManager.getConnection(
                        "jdbc:postgresql://" + server.address() + "/lake", "ann", Servers.PASSWORD))) {
            String target = "postgresql://bob:bobs-secret@" + server.address() + "/lake";
            owner.run("CREATE ROLE bob LOGIN PASSWORD 'bobs-secret'");
            assertRefused(target, "permission denied for schema public");
            owner.run("GRANT CREATE ON SCHEMA public TO bob");
            checkAndCommit(target, owner);
            owner.run("REVOKE UPDATE ON iceberg_tables FROM bob");
            assertRefused(target, "permission denied for table iceberg_tables");
        }
    }

    @Test
    void onMysql() throws Exception {
        try (Program server = Servers.mysql();
                var owner = new Client(DriverManager.getConnection(
                        "jdbc:mariadb://" + server.address() + "/lake?allowMultiQueries=true", "root", ""))) {
            String target = "mysql://bob:bobs-secret@" + server.address() + "/lake?allowPublicKeyRetrieval=true";
            owner.run("CREATE USER bob IDENTIFIED BY 'bobs-secret'; GRANT SELECT ON *.* TO bob");
            assertRefused(target, "CREATE command denied");
            owner.run("GRANT CREATE, ALTER ON *.* TO bob");
            assertRefused(target, "INSERT command denied");
            owner.run("GRANT INSERT, UPDATE, DELETE ON *.* TO bob");
            checkAndCommit(target, owner);
            owner.run("REVOKE UPDATE ON *.* FROM bob");
            assertRefused(target, "UPDATE command denied");
        }
    }

    private void assertRefused(String target, String reason) {
        assertThatThrownBy(() -> check(target)).hasMessageContainingAll(reason, "needs CREATE on the schema");
    }

    private void checkAndCommit(String target, Client owner) throws SQLException {
        check(target);
        assertThatThrownBy(() -> owner.rows("SELECT * FROM iceberg_tables")).hasMessageContaining("exist");
        try (Client client = connect(target)) {
            client.run("CREATE TABLE t (n INT)");
        }
        check(target);
    }

    private void check(String target) throws SQLException {
        try (Client client = connect(target)) {
            client.connection().unwrap(GrowlerConnection.class).check(line -> {});
        }
    }

    private Client connect(String target) throws SQLException {
        return Client.of(Map.of("target", target, "warehouse", folder.toString()));
    }
}
