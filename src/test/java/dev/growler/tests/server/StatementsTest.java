package dev.growler.tests.server;

import static dev.growler.tests.server.Served.assertFails;
import static dev.growler.tests.server.Served.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.PGStatement;
import org.postgresql.copy.CopyManager;

/** What the server does with statements where PostgreSQL is no yardstick, or is not at hand. */
class StatementsTest {
    @TempDir
    static Path folder;

    private static Served server;

    @BeforeAll
    static void start() {
        server = new Served(folder, Map.of());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void statementsThatAreSentTogetherFailTogether() throws Exception {
        try (var client = RawClient.loggedIn(server)) {
            assertThat(client.ask("CREATE TABLE together (n INT NOT NULL)")).isEqualTo("CZ");
            assertThat(client.ask("INSERT INTO together VALUES (1); INSERT INTO together VALUES (NULL); SELECT 1"))
                    .isEqualTo("CEZ");
            assertThat(client.ask("FROM together; COMMIT; ")).isEqualTo("TCNCZ");
            assertThat(client.ask(" -- nothing")).isEqualTo("IZ");
            assertThat(
                            client.ask(
                                    "BEGIN; DECLARE c CURSOR WITH HOLD FOR FROM range(5000); DECLARE d CURSOR FOR SELECT 1; COMMIT"))
                    .isEqualTo("CCCCZ");
            assertThat(client.ask("MOVE 4998 c; FETCH ALL c; FETCH d")).isEqualTo("CTDDCEZ");
        }
    }

    /** A large result is fetched in another way after its first rows, and the rest may have to be put aside. */
    @ParameterizedTest
    @ValueSource(strings = {"", "prepareThreshold=-1"})
    void aLargeResultHasTheValuesOfASmallOne(String options) throws SQLException {
        String query = """
  SELECT n % 2 = 0, (-n)::TINYINT, n::SMALLINT, n::INT, -9223372036854775805 - n, n::HUGEINT << 100, n::UINTEGER, n::UBIGINT, (n / 3)::FLOAT, n / 7, (n / -8)::DECIMAL(4, 3),
   (n * 1e17)::DECIMAL(18, 0), (n / 3)::DECIMAL(38, 30), [DATE '1969-12-31', '2099-12-31', 'infinity'][n], TIME '12:00' + to_hours(n), [TIMESTAMP '-infinity', '2026-03-01 00:00:00.5'][n],
   to_timestamp(n), repeat('é😀', 10 * n - 10), to_json([n]), md5(n::TEXT)::UUID, unhex(md5(n::TEXT))
  FROM (SELECT nullif(range % 4, 0) AS n FROM range(?))""";
        try (Connection client = server.connect(options);
                PreparedStatement statement = client.prepareStatement(query)) {
            client.setAutoCommit(false);
            statement.setFetchSize(7000);
            statement.setInt(1, 50_000);
            var rows = new ArrayList<String>();
            try (ResultSet results = statement.executeQuery()) {
                while (results.next()) {
                    Object[] row = new Object[results.getMetaData().getColumnCount()];
                    for (int i = 0; i < row.length; i++) {
                        row[i] = results.getObject(i + 1);
                    }
                    rows.add(Arrays.deepToString(row));
                    if (rows.size() == 20_000) {
                        run(client, "SELECT 1");
                    }
                }
            }
            assertThat(rows).hasSize(50_000);
            assertThat(IntStream.range(4, rows.size())
                            .filter(i -> !rows.get(i).equals(rows.get(i % 4)))
                            .mapToObj(rows::get)
                            .findFirst())
                    .isEmpty();
            assertThat(rows.get(3)).contains("-9223372036854775808", "-0.375", "300000000000000000");
            assertFails(
                            "22000",
                            () -> run(
                                    client, "SELECT if(range < 3000000, range, error('too far')) FROM range(4000000)"))
                    .hasMessageContaining("too far");
        }
    }

    @Test
    void aBatchMakesOneSnapshot() throws SQLException {
        try (Connection client = server.connect("");
                PreparedStatement insert = client.prepareStatement("INSERT INTO batched VALUES (?)")) {
            run(client, "CREATE TABLE batched (n INT)");
            for (int i = 0; i < 100; i++) {
                insert.setInt(1, i);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(100).containsOnly(1);
            assertThat(Warehouse.rows(
                            client, "SELECT sum(n), (SELECT count(*) FROM \"batched$snapshots\") FROM batched"))
                    .containsExactly("4950 1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "csv", "binary"})
    void nestedValuesGoOutAsJsonAndComeBackWhole(String format) throws Exception {
        try (Connection client = server.connect("")) {
            run(client, """
   CREATE OR REPLACE TABLE nested WITH (format_version = 3) AS SELECT {'d': 1.10, 'b': '\\xAA'::BLOB, 's': 'a''"\\', 'n': 'NULL', 'nan': 'nan'::DOUBLE} AS s,
    MAP {1: [DATE '0044-03-15 (BC)', NULL]} AS m, [[' x '], [], NULL] AS l, {'k': [1]}::VARIANT AS v""");
            String row = """
   {"d":1.10,"b":"\\\\xaa","s":"a'\\"\\\\","n":"NULL","nan":"NaN"} {"1":["0044-03-15 BC",null]} [[" x "],[],null] {"k":[1]}""";
            var copied = new ByteArrayOutputStream();
            CopyManager copy = client.unwrap(PGConnection.class).getCopyAPI();
            copy.copyOut("COPY nested TO STDOUT (FORMAT %s)".formatted(format), copied);
            copy.copyIn(
                    "COPY nested FROM STDIN (FORMAT %s)".formatted(format),
                    new ByteArrayInputStream(copied.toByteArray()));
            assertThat(Warehouse.rows(client, "FROM nested")).containsExactly(row, row);
        }
    }

    @Test
    void aBadRowOfACopyIsNamedAndNothingIsStored() throws Exception {
        try (Connection client = server.connect("")) {
            run(client, "CREATE TABLE copied (n INT, s TEXT)");
            assertFails(
                            "22P02",
                            () -> AccessTest.copy(client, "COPY copied FROM STDIN CSV HEADER", "n,s\n1,a\n1.5,b\n"))
                    .hasMessageContaining("line 3: column n");
            assertFails("22P04", () -> AccessTest.copy(client, "COPY copied FROM STDIN CSV", "1,a,b\n"));
            run(client, "CREATE TABLE zoned (z TIMESTAMPTZ)");
            assertFails("22P02", () -> AccessTest.copy(client, "COPY zoned FROM STDIN", "2026-07-01 12:00:00 BST\n"));
            assertFails("22P04", () -> AccessTest.copy(client, "COPY copied FROM STDIN CSV", "1,\"a\n"));
            assertFails("22P04", () -> AccessTest.copy(client, "COPY copied FROM STDIN", "1\ta\n\\.\n2\tb\n"));
            assertFails(
                    "22P04",
                    () -> AccessTest.copy(client, "COPY copied FROM STDIN (FORMAT csv, HEADER match)", "s,n\n"));
            assertFails("22023", () -> AccessTest.copy(client, "COPY copied FROM STDIN (ON_ERROR ignore)", ""));
            assertThat(AccessTest.copy(client, "COPY copied FROM STDIN", "")).isZero();
            assertThat(AccessTest.copy(client, "COPY copied FROM STDIN CSV", "1,\"\"\r\n2,\r\n"))
                    .isEqualTo(2);
            assertThat(Warehouse.rows(client, "SELECT n, s IS NULL FROM copied ORDER BY n"))
                    .containsExactly("1 f", "2 t");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
 d = ?                | 1.254                | f
 d > ?                | 1.246                | t
 i + ?                | 1                    | 3
 d * ?                | 1.075                | 1.34375
 day + ?              | 1                    | 2026-03-02
 s = ?                | 007                  | t
 ?::numeric           | 0.0004567            | 0.0004567
 CAST(? AS numeric)   | 1e-20                | 0.00000000000000000001
 ?::float             | 16777217             | 16777217
 day + ?              | 0                    | 2026-03-01
            ?::timestamp         | 2026-03-01 1:05 PM   | 2026-03-01 13:05:00
            ?::time              | 12:30:00 am          | 00:30:00
            'a_b' LIKE ?         | a\\_%                | t
            `s ILIKE '0' || ?`   | \\0%                 | t
            ?::interval          | -1 days +02:00:00    | -1 days +02:00:00""")
    void aParameterWithoutATypeKeepsItsValue(String expression, String value, String expected) throws SQLException {
        try (Connection client = server.connect("stringtype=unspecified");
                PreparedStatement query = client.prepareStatement("SELECT " + expression
                        + " FROM (VALUES (1.25, 2, DATE '2026-03-01', '007')) AS t(d, i, day, s)")) {
            query.setString(1, value);
            try (ResultSet rows = query.executeQuery()) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getString(1)).isEqualTo(expected);
            }
        }
    }

    @Test
    void toolsGetPostgresMeaningsUnlessTheyDeclineThem() throws SQLException {
        String query = """
        SELECT d::FLOAT, CAST(d + 0 AS float), 0.1::FLOAT = 0.1::REAL::DOUBLE, upper(s) LIKE upper('%\\_%'), s NOT LIKE 'a\\_b'::text AND true,
            s LIKE 'a!_b' ESCAPE '!' FROM (VALUES (16777217.0, 'a_b')) AS t(d, s)""";
        try (Connection client = server.connect("")) {
            assertThat(Warehouse.rows(client, query)).containsExactly("16777217 16777217 f t f t");
            run(client, "SET growler.postgres_spellings = off");
            assertThat(Warehouse.rows(client, query)).containsExactly("1.6777216e+07 1.6777216e+07 t f t t");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        round(d::numeric, 5)                           | 0.12346
        CAST(n AS DECIMAL)                             | 0.1234567
        CAST(CAST(n + 1 AS numeric) AS text)           | 1.1234567
        n::pg_catalog.numeric::text                    | 0.1234567
        sum(CAST(i AS decimal)) OVER ()                | 9007199254740993
        i::numeric * i::numeric | 81129638414606699710187514626049
        ' 1.23456e-3'::numeric + 0.00001::numeric      | 0.00124456
        CAST('-0.00001' AS numeric)                    | -0.00001
        round(n::float::numeric, 5)                    | 0.12346
        round(n::double precision::numeric, 5)         | 0.12346
        i::int8::numeric::numeric + 0.5                | 9007199254740993.5
        s.inside.n::numeric + (s).inside.n::"numeric"  | 0.2469134
        CASE WHEN true THEN n END::numeric             | 0.1234567
        coalesce(NULL::numeric, 1_000::numeric)        | 1000
        numeric '1.23456'                              | 1.23456
        float '0.1234567890123'                        | 0.1234567890123
        round(1.005::float::numeric, 2)                | 1.01
        round(1.005::real::numeric * 100)              | 101
        round((d / 1e30)::numeric, 2)                  | 0.00
        round(201::numeric / 200, 2)                   | 1.01
        trunc(0.29::float::numeric * 100)              | 29
        round(d::numeric * d::numeric, 4)              | 0.0152
        round('12.50'::text::numeric * n::text::numeric, 2) | 1.54
        (avg(d) OVER ())::numeric                      | 0.1234567
        ('{"a": 1.23456}'::json->>'a')::numeric = 1.23456 | t
        NULL::float::numeric IS NULL                   | t
        (sum(i) OVER () + 2)::numeric                  | 9007199254740995
        n::numeric(5, 4)::numeric                      | 0.1235
        n::numeric(4, 2)                               | 0.12""")
    void aCastToNumericKeepsAllDigits(String expression, String expected) throws SQLException {
        try (Connection client = server.connect("")) {
            String row =
                    " FROM (VALUES (0.1234567::DOUBLE, 0.1234567, 9007199254740993, {inside: {n: 0.1234567}})) AS t(d, n, i, s)";
            assertThat(Warehouse.rows(client, "SELECT " + expression + row)).containsExactly(expected);
        }
    }

    @Test
    void aColumnIsDeclaredWithPostgresMeanings() throws SQLException {
        try (Connection client = server.connect("")) {
            run(client, """
                CREATE TABLE measured (float FLOAT, many float[], small REAL, "numeric" NUMERIC(9, 5));
                ALTER TABLE measured ADD COLUMN later FLOAT, ALTER COLUMN small TYPE FLOAT""");
            run(client, "SELECT 1; CREATE OR REPLACE TEMP TABLE staged (x STRUCT(y FLOAT))");
            assertThat(Warehouse.rows(client, "SELECT column_type FROM (DESCRIBE FROM measured, staged)"))
                    .containsExactly("DOUBLE", "DOUBLE[]", "DOUBLE", "DECIMAL(9,5)", "DOUBLE", "STRUCT(y DOUBLE)");
            for (String unbounded : List.of(
                    "CREATE TABLE priced (x NUMERIC)",
                    "CREATE TEMPORARY TABLE priced (x DECIMAL[])",
                    "ALTER TABLE measured ADD price numeric",
                    "CREATE TABLE priced (x MAP(text, numeric))",
                    "CREATE TABLE priced AS SELECT 0::numeric AS x",
                    "WITH RECURSIVE r(x) AS (SELECT 100::numeric UNION SELECT x * 1.05 FROM r WHERE x < 110) FROM r",
                    "SELECT [0.12345]::numeric[]")) {
                assertFails("0A000", () -> run(client, unbounded));
            }
            for (String misfit : List.of("'1e-11'::text", "'10000000000.00000000001'::text")) {
                assertFails("22003", () -> run(client, "SELECT " + misfit + "::numeric"));
            }
        }
    }

    @Test
    void aDecimalHasTheDigitsOfEachParameter() throws SQLException {
        try (Connection client = server.connect("");
                PreparedStatement query = client.prepareStatement("SELECT ?")) {
            for (int power = 1; power < 10; power++) {
                BigDecimal value = new BigDecimal("1.5").pow(power);
                query.setBigDecimal(1, value);
                try (ResultSet rows = query.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getString(1)).isEqualTo(value.toString());
                }
            }
        }
    }

    /** These are forms that Metabase, Grafana, Superset and drivers use. */
    @Test
    void theIdiomsOfToolsWork() throws SQLException {
        try (Connection client = server.connect("")) {
            run(client, "CREATE TABLE \"My_t\" (n INT COMMENT 'said'); CREATE TABLE myxt (n INT)");
            assertThat(Warehouse.rows(client, """
   SELECT col_description(format('%I.%I', table_schema, table_name)::regclass::oid, ordinal_position), format('%s%%', 1), format('{}', 2), pg_backend_pid() >= 0,
    parse_ident('A."B"'), CAST('\\x00ff' AS bytea), 1 = ANY('{}')
   FROM information_schema.columns WHERE table_name ILIKE 'my\\_t'""")).containsExactly("said 1% 2 t {a,B} \\x00ff f");
            assertThat(Warehouse.rows(client, """
   SELECT trim(s[i]) FROM generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1), array_upper(string_to_array(current_setting('search_path'), ','), 1)) AS i,
    string_to_array(current_setting('search_path'), ',') s""")).containsExactly("main");
        }
    }

    @Test
    void nanosecondsAreKeptOrRefused() throws SQLException {
        String query = "SELECT TIMESTAMP_NS '2026-03-01 00:00:00.123456789'";
        try (Connection text = server.connect("");
                Connection binary = server.connect("prepareThreshold=-1");
                PreparedStatement statement = binary.prepareStatement(query)) {
            assertThat(Warehouse.rows(text, query)).containsExactly("2026-03-01 00:00:00.123456789");
            assertFails("22003", statement::executeQuery);
        }
    }

    @Test
    void aPreparedStatementFollowsAChangeOfItsColumns() throws SQLException {
        try (Connection client = server.connect("prepareThreshold=1");
                PreparedStatement query = client.prepareStatement("FROM altered")) {
            for (String value : List.of("1", "1", "'one'")) {
                run(client, "CREATE OR REPLACE TABLE altered AS SELECT " + value + " AS v");
                try (ResultSet rows = query.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getString(1)).isEqualTo(value.replace("'", ""));
                }
            }
        }
    }

    @Test
    void settingsAreFollowedOrRefused() throws SQLException {
        try (Connection client = server.connect("options=-c%20TimeZone=Asia/Tokyo")) {
            for (String setting :
                    List.of("DateStyle = German", "client_encoding = LATIN1", "standard_conforming_strings = off")) {
                assertFails("22023", () -> run(client, "SET " + setting));
            }
            assertFails("0A000", () -> client.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
            run(client, "SET statement_timeout = '1s'; SET TIME ZONE 'Europe/Oslo'; SET integer_division = true");
            assertFails("57014", () -> run(client, "SELECT pg_sleep(60)"));
            run(client, "RESET ALL");
            run(client, "BEGIN READ ONLY; SET LOCAL application_name = 'here'");
            assertFails("25006", () -> run(client, "CREATE TABLE refused (n INT)"));
            run(client, "ROLLBACK");
            assertThat(
                            Warehouse.rows(
                                    client,
                                    "SELECT current_setting('TimeZone'), current_setting('statement_timeout'), 1 / 2, current_setting('application_name') = 'here'"))
                    .containsExactly("Asia/Tokyo 0 0.5 f");
        }
    }

    @Test
    void everyPartOfTheCatalogCanBeRead() throws SQLException {
        try (Connection client = server.connect("")) {
            run(client, "CREATE SCHEMA \"A b\"; CREATE TABLE \"A b\".\"x.y\" (n DECIMAL(9, 2)[], k INT PRIMARY KEY)");
            List<String> views = Warehouse.rows(
                    client, "SELECT relname FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace");
            assertThat(views).hasSizeGreaterThan(30);
            for (String view : views) {
                run(client, "FROM " + view);
            }
            assertThat(
                            Warehouse.rows(
                                    client,
                                    "SELECT attrelid::regclass, format_type(atttypid, atttypmod), format_type(23, -1) FROM pg_attribute WHERE attrelid = '\"A b\".\"x.y\"'::regclass AND attnum = 1"))
                    .containsExactly("\"A b\".\"x.y\" numeric(9,2)[] integer");
            assertFails("42P01", () -> run(client, "FROM pg_catalog.pg_locks"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        GMT-05:30 | SET application_name = 'a'                        | 05:30
        GMT+03:00 | SET application_name = 'a'                        | 21:00
        GMT-05:30 | SET TIME ZONE 1; SET TIME ZONE LOCAL              | 05:30
        GMT-05:30 | BEGIN; SET LOCAL TimeZone = 'Asia/Tokyo'; COMMIT  | 05:30
        UTC       | SET TIME ZONE INTERVAL '-03:30' HOUR TO MINUTE    | 20:30
        UTC       | SET TIME ZONE -7                                  | 17:00
        UTC       | SET TimeZone = concat('Asia/', 'Tokyo')            | 09:00
        CET       | SET TimeZone TO '+00:00'                          | 00:00""")
    void anOffsetHasPostgresSign(String atLogin, String statements, String midnight) throws SQLException {
        try (Connection client = server.connect("options=-c%20TimeZone=" + atLogin.replace("+", "%2B"))) {
            assertFails("22023", () -> run(client, "SET TimeZone = 'UTC+3'"));
            run(client, statements);
            assertThat(Warehouse.rows(client, "SELECT strftime(TIMESTAMPTZ '2026-03-01 00:00Z', '%H:%M')"))
                    .containsExactly(midnight);
        }
    }

    /** Npgsql sends this when a connection with prepared statements returns to its pool. */
    @Test
    void aPoolCanResetAConnection() throws SQLException {
        try (Connection client = server.connect("")) {
            run(
                    client,
                    "CREATE TEMP TABLE \"a b\" (n INT); CREATE TEMP VIEW v AS FROM \"a b\"; CREATE TEMP SEQUENCE s");
            run(
                    client,
                    "SET SESSION AUTHORIZATION DEFAULT;RESET ALL;CLOSE ALL;UNLISTEN *;SELECT pg_advisory_unlock_all();DISCARD SEQUENCES;DISCARD TEMP");
            assertFails("42P01", () -> run(client, "FROM \"a b\""));
            run(client, "CREATE TEMP VIEW v AS SELECT 1; CREATE TEMP SEQUENCE s");
            assertFails("0A000", () -> run(client, "SET ROLE ann"));
            assertFails("42704", () -> run(client, "SET work_mem = '1GB'"));
        }
    }

    /** Rows are encoded ahead of a FETCH, in the formats of the one before. */
    @Test
    void eachFetchHasTheFormatsThatItAsksFor() throws SQLException {
        try (Connection client = server.connect("");
                PreparedStatement binary = client.prepareStatement("FETCH 3000 FROM c");
                Statement text = client.createStatement()) {
            client.setAutoCommit(false);
            binary.unwrap(PGStatement.class).setPrepareThreshold(-1);
            text.execute("DECLARE c CURSOR FOR SELECT range, 'row ' || range FROM range(60000)");
            long expected = 0;
            for (int fetch = 0; fetch < 20; fetch++) {
                try (ResultSet rows = fetch % 3 == 0 ? binary.executeQuery() : text.executeQuery("FETCH 3000 FROM c")) {
                    assertThat(rows.getMetaData()
                                    .unwrap(PGResultSetMetaData.class)
                                    .getFormat(1))
                            .isEqualTo(fetch % 3 == 0 ? 1 : 0);
                    for (; rows.next(); expected++) {
                        assertThat(rows.getLong(1) + " " + rows.getString(2)).isEqualTo(expected + " row " + expected);
                    }
                }
            }
            assertThat(expected).isEqualTo(60_000);
        }
    }
}
