package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.store.Atomicity;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteCatalogTest extends CatalogContract {
    SqliteCatalogTest() {
        super(Atomicity.EVERYTHING, true);
    }

    @Override
    Map<String, String> start(Path folder) {
        return Map.of(
                "target",
                "sqlite:///" + folder.resolve("tables.db"),
                "warehouse",
                folder.resolve("files").toString());
    }

    @Test
    void anAttachedViewReadsItsOwnCatalogsTables(@TempDir Path folder) throws SQLException {
        client.run(
                "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 'theirs' AS x; CREATE VIEW s.v AS FROM s.t UNION ALL FROM lake.s.t");
        try (Client other = Client.of(Map.of("target", folder.toString()))) {
            other.run("CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 'ours' AS x; ATTACH '" + properties.get("target")
                    + "' AS far");
            assertThat(other.rows("FROM far.s.v UNION ALL FROM s.t")).containsExactly("theirs", "theirs", "ours");
        }
    }
}
