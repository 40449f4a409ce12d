package dev.growler.tests.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What SYNC must also do with a SQL database. */
abstract class SqlSyncContract extends SyncContract<SqlSource> {
    private static final String BAG = "bag";

    @Test
    void aTableWithoutAKeyKeepsEachRowAsOftenAsItsSource() throws Exception {
        source.createKeyless(BAG);
        source.run("INSERT INTO bag VALUES (1, 1, 'a'), (1, 1, 'a'), (1, 1, 'a'), (2, NULL, ''), (2, NULL, NULL)");
        String soft = statement("mode = 'cdc', soft_delete = true").replace("SCHEMA raw", "SCHEMA soft");
        sync("mode = 'cdc'");
        warehouse.run(soft);
        source.deleteOne(BAG, 1);
        source.run("UPDATE bag SET n = 5 WHERE note IS NULL; INSERT INTO bag VALUES (3, 3, 'c'), (3, 3, 'c')");
        sync("mode = 'cdc'");
        warehouse.run(soft);

        assertThat(warehouse.rows("SELECT id, n, note FROM raw.bag ORDER BY ALL"))
                .containsExactly("1 1 a", "1 1 a", "2 5 null", "2 null ", "3 3 c", "3 3 c");
        assertThat(warehouse.rows("SELECT id, n, _op_type FROM soft.bag ORDER BY ALL"))
                .containsExactly("1 1 d", "1 1 r", "1 1 r", "2 5 u", "2 null d", "2 null r", "3 3 c", "3 3 c");
        assertThatThrownBy(() -> sync("mode = 'incremental', cursor = 'n'")).hasMessageContaining("has no primary key");
    }

    @Test
    void aTimeInTheFutureDoesNotCarryTheCursorPastOtherRows() throws Exception {
        source.run(
                "CREATE TABLE t (id INT PRIMARY KEY, day DATE); INSERT INTO t VALUES (1, '2000-01-01'), (2, '2999-01-01')");
        String options = "mode = 'incremental', cursor = 'day', lookback = 0";
        sync(options);
        sync(options);
        source.run("INSERT INTO t VALUES (3, '2000-01-02')");
        assertThat(sync(options)).containsExactly("raw.t 1 0 0");
    }

    @Override
    List<String> tablesToChange() throws Exception {
        source.createKeyless(BAG);
        return Stream.concat(super.tablesToChange().stream(), Stream.of(BAG)).toList();
    }

    @Override
    void change(String table, SplittableRandom random) throws Exception {
        int id = random.nextInt(20);
        if (!table.equals(BAG)) {
            super.change(table, random);
        } else if (random.nextInt(3) == 0) {
            source.deleteOne(BAG, id);
        } else {
            source.run((random.nextInt(9) == 0
                            ? "UPDATE bag SET n = 1 - n WHERE id = %d"
                            : "INSERT INTO bag VALUES (%d, 0, 'same')")
                    .formatted(id));
        }
    }
}
