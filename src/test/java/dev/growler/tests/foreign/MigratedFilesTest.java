package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.PlainDuck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that Hive or an old Spark wrote, with no field ids, and that a table has adopted. */
class MigratedFilesTest extends SharedCatalogTest {
    private static final Types.NestedField ID = optional(1, "id", Types.IntegerType.get());

    @ParameterizedTest
    @ValueSource(strings = {"copy-on-write", "merge-on-read"})
    void identityValuesComeFromTheManifest(String mode) throws Exception {
        ForeignTable t = create(
                new Schema(ID, optional(2, "region", Types.StringType.get()), optional(3, "day", Types.DateType.get())),
                FileFormat.PARQUET,
                "region",
                "day");
        t.mapNames();
        t.in("it's", -1).adopt(copy("region=wrong/a.parquet", "FROM (VALUES (1), (2), (3)) AS v(id)"), 3);
        t.in(null, 1).adopt(copy("region=__HIVE_DEFAULT_PARTITION__/b.parquet", "FROM (VALUES (4), (5)) AS v(id)"), 2);
        t.table().updateSpec().removeField("region").removeField("day").commit();
        t.commit(t.equalityDeletes("id region", row(3, "it's"), row(4, "it's")));
        setWriteMode(mode);

        assertQuery("FROM t", "1 it's 1969-12-31", "2 it's 1969-12-31", "4 null 1970-01-02", "5 null 1970-01-02");
        assertQuery("SELECT id FROM t WHERE region IS NULL", "4", "5");
        assertQuery("SELECT id FROM t WHERE day < '1970-01-01'", "1", "2");
        assertChanges("UPDATE t SET id = -id WHERE id = 1", 1);
        assertChanges("DELETE FROM t WHERE id = 4", 1);
        assertQuery("FROM t", "-1 it's 1969-12-31", "2 it's 1969-12-31", "5 null 1970-01-02");
    }

    @Test
    void filtersFindDatesThatHaveBecomeTimestamps() throws Exception {
        ForeignTable t = create(new Schema(ID, optional(2, "seen", Types.DateType.get())), FileFormat.PARQUET);
        t.table().updateProperties().set("format-version", "3").commit();
        t.append(row(1, LocalDate.of(2024, 5, 5)));
        t.append(row(2, LocalDate.of(2024, 6, 5)));
        TableOperations operations = ((HasTableOperations) t.table()).operations();
        TableMetadata before = operations.refresh();
        operations.commit(
                before, before.updateSchema(new Schema(ID, optional(2, "seen", Types.TimestampType.withoutZone()))));
        t.append(row(4, null));

        assertQuery("SELECT id FROM t WHERE seen >= TIMESTAMP '2024-06-01'", "2");
        assertChanges("DELETE FROM t WHERE seen < TIMESTAMP '2024-06-01'", 1);
        assertChanges(
                "MERGE INTO t USING (SELECT TIMESTAMP '2024-06-05' AS seen) s ON t.seen = s.seen WHEN MATCHED THEN UPDATE SET id = 3",
                1);
        assertQuery("SELECT id FROM t", "3", "4");
    }

    @Test
    void withoutAMappingAColumnsIdIsItsPosition() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET, "region");
        t.in("north").adopt(copy("a.parquet", "SELECT 1 AS name, 'Ann' AS id"), 1);
        t.in("south").adopt(copy("b.parquet", "FROM (VALUES (2), (3)) AS v(other)"), 2);
        assertRows(t, "1 Ann north", "2 null south", "3 null south");
        t.table()
                .updateSchema()
                .renameColumn("name", "called")
                .moveFirst("name")
                .commit();
        assertRows(t, "Ann 1 north", "null 2 south", "null 3 south");
        assertChanges("DELETE FROM t WHERE id = 2", 1);
        t.table().refresh();
        t.table()
                .updateSchema()
                .deleteColumn("called")
                .addColumn("name", Types.StringType.get())
                .commit();
        assertRows(t, "1 north null", "3 south null");
    }

    @Test
    void listsAndMapsAreReadByPositionToo() throws Exception {
        ForeignTable t = create(
                new Schema(
                        optional(1, "l", Types.ListType.ofOptional(3, Types.IntegerType.get())),
                        optional(
                                2,
                                "m",
                                Types.MapType.ofOptional(4, 5, Types.IntegerType.get(), Types.IntegerType.get()))),
                FileFormat.PARQUET);
        t.adopt(copy("a.parquet", "SELECT [1, NULL] AS m, MAP {3: 4} AS l"), 1);
        assertQuery("SELECT l[1], l[2], m[3] FROM t", "1 null 4");
        assertThat(t.read()).containsExactly("[1, null] {3=4}");
    }

    @Test
    void aStructIsRefusedWhereIcebergsReaderLosesItsValues() throws Exception {
        ForeignTable t = create(new Schema(ID, optional(2, "s", point(10))), FileFormat.PARQUET);
        t.adopt(copy("a.parquet", "SELECT 1 AS id, {x: 2, y: 3} AS s"), 1);
        assertThat(t.read()).containsExactly("1 {'x': NULL, 'y': NULL}");
        assertFails("FROM t", "a.parquet", "a struct", TableProperties.DEFAULT_NAME_MAPPING);
    }

    @Test
    void adoptionLeavesFilesThatAreReadByPositionAlone() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.adopt(copy("old.parquet", "SELECT 1 AS _col0, 'Ann' AS _col1"), 1);
        assertFails(
                "CALL add_files('t', '%s')".formatted(copy("in/new.parquet", "SELECT 2 AS id")),
                "old.parquet by position");
        assertRows(t, "1 Ann null");
    }

    @Test
    void adoptedFilesAreNeverReadByPosition() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        warehouse.run("CALL add_files('t', '%s')"
                .formatted(copy("in/a.parquet", "SELECT 1 AS id, 'north' AS region, 'Ann' AS name")));
        t.table().refresh();
        t.table()
                .updateProperties()
                .remove(TableProperties.DEFAULT_NAME_MAPPING)
                .commit();
        assertFails("FROM t", "a.parquet", "add_files", TableProperties.DEFAULT_NAME_MAPPING);
    }

    @Test
    void theMappingFollowsNestedFieldsThroughRenames() throws Exception {
        ForeignTable t = create(
                new Schema(
                        ID,
                        optional(2, "s", point(10)),
                        optional(3, "l", Types.ListType.ofOptional(4, point(20))),
                        optional(5, "m", Types.MapType.ofOptional(6, 7, Types.StringType.get(), point(30)))),
                FileFormat.PARQUET);
        t.mapNames();
        t.adopt(copy("a.parquet", """
                FROM (VALUES (MAP {'k': {y: 6, x: 5}}, [{y: 4, x: 3}, NULL], {y: 2, unmapped: 0, x: 1}, 1),
                             (NULL, NULL, NULL, 2)) AS v(m, l, s, id)"""), 2);
        t.table()
                .updateSchema()
                .renameColumn("s.x", "a")
                .renameColumn("l.element.y", "b")
                .deleteColumn("m.value.x")
                .addColumn("s", "z", Types.IntegerType.get())
                .commit();

        assertQuery(
                "FROM t", "1 {'a': 1, 'y': 2, 'z': NULL} [{'x': 3, 'b': 4}, NULL] {k={'y': 6}}", "2 null null null");
        assertChanges("DELETE FROM t WHERE s.a IS NULL", 1);
        assertQuery("SELECT s.a, l[1].b, m['k'].y FROM t", "1 4 6");
    }

    @Test
    void int96IsAnInstantInAnyTimeZone() throws Exception {
        ForeignTable t = create(
                new Schema(
                        optional(1, "zoned", Types.TimestampType.withZone()),
                        optional(2, "plain", Types.TimestampType.withoutZone())),
                FileFormat.PARQUET);
        t.mapNames();
        // Nanoseconds into the Julian day that is 2024-01-01.
        var noon = new NanoTime(2_460_311, Duration.ofHours(12).toNanos() + 1000);
        t.adopt(
                write("message m { optional int96 zoned; optional int96 plain; }", row -> {
                    row.add("zoned", noon);
                    row.add("plain", noon);
                }),
                1);
        warehouse.run("SET TimeZone = 'Asia/Tokyo'");

        String expected = "2024-01-01 21:00:00.000001+09 2024-01-01 12:00:00.000001";
        assertQuery("FROM t WHERE zoned = '2024-01-01 12:00:00.000001+00'", expected);
        assertChanges("UPDATE t SET plain = plain", 1);
        assertQuery("FROM t", expected);
    }

    @Test
    void listsMayHaveOnlyTwoLevels() throws Exception {
        Types.StructType single = Types.StructType.of(optional(30, "x", Types.IntegerType.get()));
        ForeignTable t = create(
                new Schema(
                        optional(1, "numbers", Types.ListType.ofOptional(2, Types.LongType.get())),
                        optional(3, "points", Types.ListType.ofOptional(4, point(20))),
                        optional(5, "singles", Types.ListType.ofOptional(6, single)),
                        optional(7, "bare", Types.ListType.ofOptional(8, Types.IntegerType.get())),
                        optional(9, "groups", Types.ListType.ofOptional(10, point(40)))),
                FileFormat.PARQUET);
        t.mapNames();
        String schema = """
                message m {
                  optional group numbers (LIST) { repeated int32 array; }
                  optional group points (LIST) { repeated group point { optional int32 y; optional int32 x; } }
                  optional group singles (LIST) { repeated group array { optional int32 x; } }
                  repeated int32 bare;
                  repeated group groups { optional int32 x; optional int32 y; }
                }""";
        t.adopt(
                write(schema, row -> {
                    row.addGroup("numbers").append("array", 1).append("array", 2);
                    row.addGroup("points").addGroup("point").append("y", 4).append("x", 3);
                    row.addGroup("singles").addGroup("array").append("x", 5);
                    row.append("bare", 6).append("bare", 7);
                    row.addGroup("groups").append("x", 8).append("y", 9);
                }),
                1);

        assertQuery("FROM t", "[1, 2] [{'x': 3, 'y': 4}] [{'x': 5}] [6, 7] [{'x': 8, 'y': 9}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "optional group l (LIST) { repeated group array { optional int32 x; } }",
                "optional group l (LIST) { repeated group l_tuple { optional int32 x; } }",
                "repeated group l { optional int32 x; }"
            })
    void aRepeatedStructOfOneFieldStaysAStruct(String field) throws Exception {
        ForeignTable t =
                create(new Schema(optional(1, "l", Types.ListType.ofOptional(2, point(10)))), FileFormat.PARQUET);
        t.mapNames();
        t.adopt(
                write("message m { %s }".formatted(field), row -> {
                    Group list = field.startsWith("repeated") ? row : row.addGroup(0);
                    list.addGroup(0).append("x", 5);
                    list.addGroup(0);
                }),
                1);

        assertQuery("FROM t", "[{'x': 5, 'y': NULL}, {'x': NULL, 'y': NULL}]");
    }

    @Test
    void hivesMapsAndUnmarkedTextAreRead() throws Exception {
        ForeignTable t = create(
                new Schema(
                        optional(1, "m", Types.MapType.ofOptional(2, 3, Types.StringType.get(), Types.LongType.get()))),
                FileFormat.PARQUET);
        t.mapNames();
        String schema = """
                message m {
                  optional group m (MAP) { repeated group map (MAP_KEY_VALUE) { required binary key; optional int32 value; } }
                }""";
        t.adopt(
                write(
                        schema,
                        row -> row.addGroup("m")
                                .addGroup("map")
                                .append("key", "é")
                                .append("value", 1)),
                1);

        assertQuery("SELECT m['é'] FROM t", "1");
    }

    @Test
    void aFieldOfAnotherShapeIsRefused() throws Exception {
        ForeignTable t = create(new Schema(ID, optional(2, "s", point(10))), FileFormat.PARQUET);
        t.mapNames();
        t.adopt(copy("a.parquet", "SELECT 1 AS id, 2 AS s"), 1);

        assertFails("FROM t", "main.t", "a.parquet", "its field s has the type INTEGER");
    }

    private static Types.StructType point(int id) {
        return Types.StructType.of(
                optional(id, "x", Types.IntegerType.get()), optional(id + 1, "y", Types.IntegerType.get()));
    }

    private Path copy(String name, String query) throws IOException, SQLException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        PlainDuck.export(query, file);
        return file;
    }

    /** A file of one row, in a layout that only Parquet's own library will still write. */
    private Path write(String schema, Consumer<Group> values) throws IOException {
        Path file = folder.resolve("old.parquet");
        MessageType type = MessageTypeParser.parseMessageType(schema);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(type)
                .build()) {
            var row = new SimpleGroup(type);
            values.accept(row);
            writer.write(row);
        }
        return file;
    }
}
