package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads of JSON, and the options that shape their rows. Each test has tables of its own in one warehouse. */
class JsonLoadsTest {
    @TempDir
    static Path folder;

    private static Connection connection;
    private static int files;

    @BeforeAll
    static void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:growler:" + folder.resolve("lake"));
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void keysThatDifferInCaseOrSpacesHaveColumnsOfTheirOwn() throws Exception {
        String first = file("jsonl", "{'id': 1, 'e': 'trade', 'E': 17, 'k': [{'t': 'x', 'T': 2}]}");
        load("cased", "[%s, %s]".formatted(first, file("jsonl", "{'id': 2, 'e ': true}")), "mode = 'append'");
        assertThat(columns("cased")).containsExactly("id", "e", "E_2", "k", "e_3");

        load("cased", file("jsonl", "{'id': 3, 'E': 18, 'k': [{'T': 3}]}"), "mode = 'append'");
        load("cased", file("jsonl", "{'id': 4, 'E_2': 19}"), "mode = 'append'");
        assertThat(rows("SELECT e, E_2, e_3, k[1].t, k[1].T_2 FROM cased ORDER BY id"))
                .containsExactly(
                        "trade|17|null|x|2",
                        "null|null|true|null|null",
                        "null|18|null|null|3",
                        "null|19|null|null|null");

        String other = file("jsonl", "{'id': 5, 'K': 'new'}");
        assertThatThrownBy(() -> load("cased", other, "mode = 'append'"))
                .hasMessageContaining("The key 'K' is called K_2");
        load("cased", other, "schema_mode = 'merge'");
        assertThat(rows("SELECT k, K_2 FROM cased WHERE id = 5")).containsExactly("null|new");

        String both = "[%s, %s]".formatted(file("jsonl", "{'id': 1, 'E': 20}"), file("jsonl", "{'id': 3, 'e': 'bid'}"));
        load("cased", both, "mode = 'upsert', primary_key = 'id'");
        assertThat(rows("SELECT e, E_2 FROM cased WHERE id IN (1, 3) ORDER BY id"))
                .containsExactly("trade|20", "bid|18");

        load("cased", file("jsonl", "{'E': 1}"), "mode = 'replace', schema_mode = 'overwrite'");
        assertThat(columns("cased")).containsExactly("E");
    }

    @Test
    void declaredColumnsAndHeadersMatchKeysInAnyCase() throws Exception {
        run("CREATE TABLE declared (id INT, who STRUCT(name VARCHAR))");
        String files = "[%s, %s]".formatted(file("jsonl", "{'ID': 1, 'Who': {'NAME': 'a'}}"), file("csv", "Id", "2"));
        load("declared", files, "mode = 'append'");
        assertThat(rows("SELECT id, who.name FROM declared ORDER BY id")).containsExactly("1|a", "2|null");
    }

    @Test
    void aDeclaredColumnStaysWithItsFirstKey() throws Exception {
        run("CREATE TABLE claimed (n INT, a VARCHAR, b VARCHAR, s STRUCT(c VARCHAR))");
        load("claimed", file("jsonl", "{'n': 1, 'a': 'a', 'B': 'B', 's': {'C': 'C'}}"), "mode = 'append'");
        String others = file("jsonl", "{'n': 2, 'A': 'A', 'b': 'b', 's': {'c': 'c'}}");
        assertThatThrownBy(() -> load("claimed", others, "mode = 'append'"))
                .hasMessageContaining("no column A_2, b_2, s.c_2");
        load("claimed", others, "schema_mode = 'merge'");
        load("claimed", file("jsonl", "{'n': 3, 'A': 'A', 'B': 'B'}"), "mode = 'append'");
        load("claimed", file("jsonl", "{'N': 4}"), "add_columns = (N_2 AS n), schema_mode = 'ignore'");
        assertThat(rows("SELECT n, a, A_2, b, b_2, s.c, s.c_2 FROM claimed ORDER BY n"))
                .containsExactly(
                        "1|a|null|B|null|C|null",
                        "2|null|A|null|b|null|c",
                        "3|null|A|B|null|null|null",
                        "4|null|null|null|null|null|null");

        run("CREATE TABLE renamed (id INT)");
        load("renamed", file("jsonl", "{'ID': 1}"), "mode = 'append'");
        run("ALTER TABLE renamed RENAME COLUMN id TO Id");
        load("renamed", file("jsonl", "{'Id': 2}"), "mode = 'append'");
        assertThat(rows("FROM renamed ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void aColumnFromAHeaderStaysWithItsFirstFlattenedKey() throws Exception {
        load("headed", file("csv", "n,user_id", "1,1"), "mode = 'append'");
        load("headed", file("jsonl", "{'n': 2, 'userId': 2}"), "flatten = '_'");
        load("headed", file("jsonl", "{'n': 3, 'user': {'id': 3}}"), "flatten = '_', schema_mode = 'merge'");
        assertThat(rows("FROM headed ORDER BY n")).containsExactly("1|1|null", "2|2|null", "3|null|3");
    }

    @Test
    void errorsOfPlanningNameTheFile() throws Exception {
        run("CREATE TABLE planned (id INT)");
        String plain = file("jsonl", "{'id': 1, 's': {'x': 1}}");
        for (String options : List.of(
                "unwrap = 'data'",
                "unwrap = 's.y'",
                "unwrap = 'id'",
                "flatten = '_', mode = 'upsert', primary_key = 's'",
                "mode = 'upsert', primary_key = 'id', dedup_sort = 'lsn'",
                "file_name_column = 'id'",
                "add_columns = (nowhere AS x)",
                "source_filter = (nowhere > 1)",
                "types = {'nowhere': 'INT'}")) {
            assertNames(plain, "COPY INTO unmade FROM %s WITH (%s)".formatted(plain, options));
        }
        assertNames(plain, "COPY INTO TABLES BY kind FROM " + plain);
        assertNames(plain, "COPY INTO unmade FROM %s PARTITIONED BY (day)".formatted(plain));
        String clashing = file("csv", "userId,user_id", "1,2");
        assertNames(clashing, "COPY INTO unmade FROM %s WITH (flatten = '_')".formatted(clashing));
        String empty = file("json", "[]");
        assertNames(empty, "COPY INTO unmade FROM " + empty);
        assertNames(empty, "COPY INTO planned FROM %s WITH (mode = 'replace')".formatted(empty));
        assertNames(plain, "COPY INTO planned FROM [%s, %s]".formatted(file("csv", "id", "1"), plain));
    }

    private static void assertNames(String file, String load) {
        assertThatThrownBy(() -> run(load), load).message().as(load).containsOnlyOnce(file.replace("'", ""));
    }

    @Test
    void flattenedKeysHaveColumnsOfTheirOwn() throws Exception {
        String merge = "flatten = '_', schema_mode = 'merge'";
        load("flat", file("jsonl", "{'x': 0, 'имя': 'Ada', 'userId': 1, 'user': {'id': 2}}"), merge);
        load("flat", file("jsonl", "{'x': 1, 'Город': 'Oslo', 'user_id': 3}"), merge);
        load("flat", file("jsonl", "{'x': 2, 'user': {'id': 4}}"), merge);
        assertThat(columns("flat")).containsExactly("x", "имя", "user_id", "user_id_2", "город", "user_id_3");
        assertThat(rows("FROM flat ORDER BY x"))
                .containsExactly("0|Ada|1|2|null|null", "1|null|null|null|Oslo|3", "2|null|null|4|null|null");
    }

    @Test
    void aColumnThatWasFlattenedToAsciiKeepsTakingOneKey() throws Exception {
        run("CREATE TABLE ascii_only (id INT, x VARCHAR, gr_e__cm INT)");
        load("ascii_only", file("jsonl", "{'id': 1, 'имя': 'Ada', 'größe': {'cm': 170}}"), "flatten = '__'");
        String next = file("jsonl", "{'id': 2, 'город': 'Oslo', 'имя': 'Bo'}");
        assertThatThrownBy(() -> load("ascii_only", next, "flatten = '__'")).hasMessageContaining("no column город");
        load("ascii_only", next, "flatten = '__', schema_mode = 'merge'");
        assertThat(rows("FROM ascii_only ORDER BY id")).containsExactly("1|Ada|170|null", "2|Bo|null|Oslo");
    }

    @Test
    void aRouteIsOneKeyForEveryTable() throws Exception {
        String events =
                file("jsonl", "{'Kind': 'right', 'kind': 'left', 'n': 1}", "{'Kind': 'left', 'kind': 'right', 'n': 2}");
        run("COPY INTO TABLES BY kind FROM " + events);
        assertThat(rows("FROM \"left\"")).containsExactly("right|1");
        assertThat(rows("FROM \"right\"")).containsExactly("left|2");
    }

    @Test
    void eachElementOfAnUnwrappedListIsARow() throws Exception {
        String pages = file(
                "jsonl",
                "{'r': {'data': [{'id': 1}, {'id': 2}]}, 'meta': {'page': 1}}",
                "{'meta': {'page': 2}, 'r': {'data': []}}",
                "{'meta': {'page': 3}, 'r': {'data': {'id': 3}}}");
        load("pages", pages, "unwrap = 'r.data', add_columns = (meta.page AS page)");
        assertThat(rows("FROM pages ORDER BY id")).containsExactly("1|1", "2|1", "3|3");

        String mixed = file(
                "json", "{'data': [", "{'id': 4},", "{'id': 'x'},", "null,", "{'id': 5}]}", "{'data': [{'id': 6}]}");
        load("pages", mixed, "unwrap = 'data', on_error = 'reject'");
        assertThat(rows("SELECT id FROM pages WHERE id > 3 ORDER BY id")).containsExactly("4", "5", "6");
        assertThat(rows("SELECT line, value FROM pages_rejects ORDER BY line")).containsExactly("3|x", "4|null");

        load("pages", "(FROM (VALUES ([{id: 7}, {id: 8}]), ([])) v(data))", "unwrap = 'data'");
        assertThat(rows("SELECT id FROM pages WHERE id > 6 ORDER BY id")).containsExactly("7", "8");
        assertThatThrownBy(() -> load("pages", "(FROM (VALUES ([{id: 9}]), (NULL)) v(data))", "unwrap = 'data'"))
                .hasMessageContaining("holds no row");
        assertThatThrownBy(() -> load("pages", file("json", "{'data': [], 'data': [{'id': 9}]}"), "unwrap = 'data'"))
                .hasMessageContaining("more than one list data");
    }

    @Test
    void anUnwrappedListMayOutgrowARow() throws Exception {
        String element = "{'a': '" + "x".repeat(4_000) + "'}";
        load("long", file("json", "{'data': [" + (element + ",").repeat(4_100) + element + "]}"), "unwrap = 'data'");
        assertThat(rows("SELECT count(*) FROM long")).containsExactly("4101");
    }

    @Test
    void typesAreReadFromTheText() throws Exception {
        String types = "types = {'amount': 'DECIMAL(22,2)', 'code': 'VARCHAR', 'later': 'DATE'}";
        load("typed", file("csv", "id,amount,code,later", "1,12345678901234567.1,1.50,"), types);
        load("typed", file("jsonl", "{'id': 2, 'amount': '3', 'code': 1e3}"), types);
        assertThat(rows("SELECT amount::VARCHAR, code, typeof(later) FROM typed ORDER BY id"))
                .containsExactly("12345678901234567.10|1.50|DATE", "3.00|1e3|DATE");

        String more = file("jsonl", "{'id': 3, 'tax': 1.255, 'at': {'x': 1, 'y': 2}}");
        load("typed", more, "schema_mode = 'merge', types = {'tax': 'DECIMAL(5,3)'}");
        assertThat(rows("SELECT typeof(tax) FROM typed LIMIT 1")).containsExactly("DECIMAL(5,3)");
        assertThatThrownBy(() -> load("typed", more, "force = true, types = {'id': 'DATE'}"))
                .hasMessageContaining("it is BIGINT in table");
        assertThatThrownBy(() -> load("unmade", more, "types = {'tax': 'DECIMAL(5,2)'}"))
                .hasMessageContainingAll("line 1", "1.255");
        assertThatThrownBy(() -> load("unmade", more, "types = {'taxx': 'DOUBLE'}"))
                .hasMessageContaining("Did you mean tax?");
        assertThatThrownBy(() -> load("unmade", more, "types = {'tax': 'MONEYS'}"))
                .hasMessageContaining("cannot give tax the type 'MONEYS'");
        assertThatThrownBy(() -> load("unmade", more, "types = {'at': 'STRUCT(x INT)'}"))
                .hasMessageContaining("lacks the source's field at.y");
    }

    @Test
    void addedColumnsMayUseTheFileName() throws Exception {
        String options = "file_name_column = 'source', add_columns = (source[-3:] AS kind, random() < 2 AS drawn)";
        load("(named, named_too)", file("csv", "id", "1"), options);
        assertThat(columns("named")).containsExactly("id", "kind", "drawn", "source");
        assertThat(rows("SELECT kind, drawn FROM named_too")).containsExactly("csv|true");
    }

    @Test
    void errorsNameTheFileAndTheCause() {
        assertThatThrownBy(() -> load("unmade", file("json", "[1, 2]"), "mode = 'append'"))
                .hasMessageContainingAll(".json, line 1", "not a JSON object");
        assertThatThrownBy(() -> load("unmade", file("jsonl", "{a: 1}"), "on_error = 'reject'"))
                .hasMessageContainingAll(".jsonl, line 1", "not valid JSON")
                .hasMessageNotContaining("code");
        assertThatThrownBy(() -> load("unmade", file("json", "[{'a': 1}, {'a"), "mode = 'append'"))
                .hasMessageContainingAll(".json, line 1", "ends in the middle");
        assertThatThrownBy(() -> load("unmade", file("json", "{'a': 1}"), "unwrap = 'a'"))
                .hasMessageContainingAll(".json", "not an object");
    }

    /** Writes a file, with double quotes for single ones, and gives its path as SQL. */
    private static String file(String extension, String... lines) throws IOException {
        Path file = folder.resolve("%03d.%s".formatted(files++, extension));
        return "'" + Files.writeString(file, String.join("\n", lines).replace('\'', '"')) + "'";
    }

    private static void load(String table, String source, String options) throws SQLException {
        run("COPY INTO %s FROM %s WITH (%s)".formatted(table, source, options));
    }

    private static void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> columns(String table) throws SQLException {
        return rows("SELECT column_name FROM (DESCRIBE " + table + ")");
    }

    private static List<String> rows(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            var rows = new ArrayList<String>();
            while (result.next()) {
                var row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }
}
