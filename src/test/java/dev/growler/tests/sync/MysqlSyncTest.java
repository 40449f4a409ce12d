package dev.growler.tests.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class MysqlSyncTest extends SqlSyncContract {
    @Override
    Program start() throws IOException {
        return Servers.mysql();
    }

    @Override
    SqlSource newSource() throws SQLException {
        return new SqlSource(server, true);
    }

    @Test
    void aCursorStaysPutIfTheUserCannotSeeOpenTransactions() throws Exception {
        fill("a");
        source.run("CREATE USER blind; GRANT SELECT ON %s.* TO blind".formatted(source.name));
        String sync = statement(source.urlOf("blind"), "mode = 'incremental', cursor = 'n'");
        try (AutoCloseable late = source.beginInsert("a", 4, 0);
                Statement statement = warehouse.connection().createStatement()) {
            statement.execute(sync);
            assertThat(statement.getWarnings().getMessage()).contains("PROCESS", "lookback");
        }
        warehouse.run(sync);
        assertMirrored("a");
    }

    @Test
    void typesKeepTheirPrecisionAndZones() throws Exception {
        source.run("""
                SET sql_mode = '', time_zone = '+05:45';
                CREATE TABLE t (b BOOLEAN, tiny TINYINT UNSIGNED, mid MEDIUMINT UNSIGNED, i INT UNSIGNED ZEROFILL, l BIGINT UNSIGNED, f FLOAT, d DOUBLE, wide DECIMAL(38, 10), wider DECIMAL(50, 2),
                    one BIT, bits BIT(64), y YEAR, day DATE NOT NULL, span TIME(3), dt DATETIME(6), ts TIMESTAMP(6) NULL, c CHAR(5), latin VARCHAR(5) CHARACTER SET latin1, `te``xt` TEXT,
                    e ENUM('a,b', 'it''s'), s SET('x', 'y\\\\zé'), fixed BINARY(3), bytes BLOB, j JSON, pt POINT, given INT DEFAULT 7)""");
        sync("mode = 'cdc'");
        source.run("""
                INSERT INTO t VALUES (2, 255, 16777215, 4294967295, 18446744073709551615, 1.2345678, 1e300, 1234567890123456789012345678.0123456789, 1e40, 1, 18446744073709551614, 2026, '1500-01-01', '-838:59:58.5',
                    '1000-01-01 00:00:00.000001', '2026-03-29 02:30:00.123456', 'a ', '€é', 'a,"b"\\r\\n\\0🙂', 'a,b', 3, x'01', x'00ff', '{"b": [1.0, 1e100, "é\\\\n"], "a": null}', ST_GeomFromText('POINT(1 2)', 4326), NULL);
                INSERT INTO t (day, dt, ts, y, span, e, s, bytes, `te``xt`, j, f) VALUES ('0000-00-00', '2020-00-01', 0, 0, '-00:00:00.001', 'it''s', '', '', '', 'null', 3.4e38);
                INSERT INTO t (day, dt, j) VALUES ('2020-01-01', '2020-01-01', JSON_OBJECT('d', 1.50, 'at', TIME '12:30:00.5', 'day', DATE '2020-01-02', 'bytes', x'00ff', 'f', 12345678.9e0, 'whole', 2e15, 'exact', 123456789012345680.00, 't', TIMESTAMP '2020-01-01 00:00:00'))""");
        sync("mode = 'cdc'");

        assertStreamedAsCopied("t");
        warehouse.run("SET TimeZone = 'UTC'");
        assertThat(
                        warehouse.value(
                                "SELECT COLUMNS(lambda c: c NOT LIKE '\\_%' ESCAPE '\\' AND c <> 'pt')::VARCHAR FROM raw.t WHERE one"))
                .isEqualTo(
                        "2 255 16777215 4294967295 18446744073709551615 1.2345678 1e+300 1234567890123456789012345678.0123456789 10000000000000000000000000000000000000000.00 true 18446744073709551614 2026 1500-01-01 -838:59:58.500"
                                + " 1000-01-01 00:00:00.000001 2026-03-28 20:45:00.123456+00 a €é a,\"b\"\r\n\0🙂 a,b x,y\\zé \\x01\\x00\\x00 \\x00\\xFF {\"a\":null,\"b\":[1.0,1E+100,\"é\\n\"]} null");
        assertThat(warehouse.value("SELECT day, dt, ts, y FROM raw.t WHERE e = 'it''s'"))
                .isEqualTo("null null null 0");
    }

    /** Each column gets every single byte, and a sample of the longer sequences, that its character set takes. */
    @Test
    void everyCharacterSetIsStreamedAsItIsCopied() throws Exception {
        List<String> charsets = source.query(
                "SELECT character_set_name FROM information_schema.character_sets WHERE character_set_name <> 'binary'");
        source.run(charsets.stream()
                .map(charset -> "`%s` TEXT CHARACTER SET %1$s, %1$s_c CHAR(9) CHARACTER SET %1$s DEFAULT 'a '"
                        .formatted(charset))
                .collect(joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")));
        sync("mode = 'cdc'");
        source.run("""
                SET sql_mode = '', group_concat_max_len = 60000;
                CREATE TEMPORARY TABLE codes WITH RECURSIVE bytes (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM bytes WHERE n < 255)
                    SELECT char(n) AS code FROM bytes UNION ALL SELECT char(n, 0x5f) FROM bytes UNION ALL SELECT char(0xa1, n) FROM bytes
                    UNION ALL SELECT x'8fb0a1' UNION ALL SELECT x'81308130' UNION ALL SELECT x'0001f642';
                INSERT INTO t (id) VALUES (1)""");
        for (String charset : charsets) {
            source.run(
                    "UPDATE t SET `%s` = (SELECT group_concat(code SEPARATOR '') FROM codes WHERE hex(CONVERT(code USING %1$s)) = hex(code) AND code NOT BETWEEN x'd8' AND x'e0')"
                            .formatted(charset));
        }
        sync("mode = 'cdc'");
        assertStreamedAsCopied("t");
        assertThat(warehouse.value("SELECT contains(latin1, chr(129)), contains(sjis, 'A') FROM raw.t"))
                .isEqualTo("true true");
    }

    @Test
    void aTableThatIsSwappedForAnotherIsCopiedAgain() throws Exception {
        fill("a", "spare");
        source.delete("spare", 1);
        sync("mode = 'cdc', tables = 'a'");
        source.run("CREATE INDEX by_n ON a (n); FLUSH BINARY LOGS; SET binlog_transaction_compression = ON");
        source.bump("a", 1, 2);
        assertThat(sync("mode = 'cdc', tables = 'a'")).containsExactly("raw.a 0 2 0");
        source.run("RENAME TABLE a TO old, spare TO a");
        sync("mode = 'cdc', tables = 'a'");
        assertMirrored("a");
    }

    @Test
    void whatTheLogDoesNotTellRowByRowIsCopied() throws Exception {
        fill("a", "b");
        source.run("""
                CREATE TABLE parted (id INT PRIMARY KEY, n INT, note TEXT) PARTITION BY HASH (id) PARTITIONS 1;
                CREATE TABLE docs (id INT PRIMARY KEY, n INT, note JSON);
                INSERT INTO docs VALUES (1, 1, JSON_OBJECT('a', 'long', 'b', repeat('x', 100)));
                CREATE TABLE lake.elsewhere (n INT); CREATE VIEW seen AS SELECT * FROM a""");
        sync("mode = 'cdc'");
        assertCopies("ALTER TABLE parted EXCHANGE PARTITION p0 WITH TABLE /* other */ `b`", "b", "parted");
        assertCopies("SET binlog_row_image = MINIMAL; UPDATE a SET n = 5; SET binlog_row_image = FULL", "a");
        assertCopies(
                "SET binlog_row_value_options = PARTIAL_JSON; UPDATE docs SET note = JSON_SET(note, '$.a', 's')",
                "docs");
        assertCopies(
                "BEGIN; UPDATE a SET n = 6; SAVEPOINT s; DELETE FROM a; CREATE TEMPORARY TABLE scratch (n INT); ROLLBACK TO s; COMMIT",
                "a");
        source.run("DROP TEMPORARY TABLE scratch; SET binlog_format = STATEMENT");
        assertCopies("/* why */ UPDATE seen SET n = 7", "a", "b", "docs", "parted");
        assertCopies("USE lake; INSERT INTO elsewhere VALUES (2); USE " + source.name);
    }

    @Test
    void saysWhatIsMissing() throws Exception {
        fill("a");
        source.run(
                "CREATE USER bob IDENTIFIED BY 'bobs-secret'; GRANT SELECT ON %s.* TO bob; CREATE TABLE plain (n INT) ENGINE MyISAM"
                        .formatted(source.name));
        String bobs = statement(source.urlOf("bob:bobs-secret"), "mode = 'cdc', tables = 'a'");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("plain is not in InnoDB");
        source.run("CREATE TABLE moods (mood ENUM('🙂'))");
        assertThatThrownBy(() -> sync("mode = 'cdc', tables = 'moods'")).hasMessageContaining("enum('?')");
        source.run("SET GLOBAL binlog_row_image = MINIMAL");
        assertThatThrownBy(() -> warehouse.run(bobs)).hasMessageContaining("binlog_row_image = 'FULL'");
        source.run("SET GLOBAL binlog_row_image = FULL");
        String advice = catchThrowable(() -> warehouse.run(bobs)).getMessage();
        source.run(advice.substring(advice.indexOf("GRANT")));
        warehouse.run(bobs);
        source.delete("a", 1);
        warehouse.run(bobs);
        assertMirrored("a");

        purgeLogs();
        assertThatThrownBy(() -> warehouse.run(bobs)).hasMessageContainingAll("has been purged", "force = true");
    }

    /** The server's thread for a stream outlives its client for a moment, and PURGE only warns of a file in use. */
    private void purgeLogs() throws Exception {
        source.run("FLUSH BINARY LOGS");
        String newest = source.query("SHOW BINARY LOG STATUS").get(0).split(" ", -1)[0];
        Waits.until(() -> {
            source.run("PURGE BINARY LOGS TO '%s'".formatted(newest));
            return source.query("SHOW BINARY LOGS").size() == 1;
        });
    }

    private void assertCopies(String script, String... tables) throws Exception {
        source.run(script);
        assertThat(sync("mode = 'cdc'"))
                .as(script)
                .map(row -> row.split("[. ]", -1)[1])
                .containsExactlyInAnyOrder(tables);
        for (String table : tables) {
            String rows = "SELECT id, n, length(replace(note, ' ', '')) FROM %s ORDER BY id";
            assertThat(warehouse.rows(rows.formatted("raw." + table)))
                    .as(script)
                    .isEqualTo(source.query(rows.formatted(table)));
        }
    }

    @Override
    @Tag("slow")
    @Test
    void aKilledSyncLosesAndDoublesNothing() throws Exception {
        super.aKilledSyncLosesAndDoublesNothing();
    }
}
