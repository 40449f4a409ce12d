package dev.growler.tests.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.sqllogic.Profile;
import dev.growler.tests.sqllogic.ScriptRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Published tables of other writers, read in the folder {@code shared} beside the checkout, or in {@code -Dshared}. */
@Tag("peers")
class PublicTablesTest {
    private static final Path TABLES = Path.of(System.getProperty("shared", "../../../shared"), "public-tables")
            .toAbsolutePath()
            .normalize();

    // The script has count("profile") = 0 for the column_mapping table, as Iceberg's generic Java reader ignores the
    // name mapping. The file holds three profiles, the mapping covers them, and PyIceberg reads them too.
    private static final String WRONG = "\n3\t3\t6\t3\t15\t3\t90\t3\t3\t0\n";
    private static final String CORRECTED = "\n3\t3\t6\t3\t15\t3\t90\t3\t3\t3\n";

    @Test
    void eachHasTheExpectedRows(@TempDir Path folder) throws Exception {
        String script = Files.readString(TABLES.resolve("expected.test"));
        assertThat(script).containsOnlyOnce(WRONG);
        Path copy = Files.writeString(
                folder.resolve("expected.test"),
                script.replace(WRONG, CORRECTED).replace("iceberg_scan('data/", "iceberg_scan('" + TABLES + "/data/"));

        new ScriptRunner(copy, folder.resolve("warehouse"), Profile.DEFAULT).run();
    }
}
