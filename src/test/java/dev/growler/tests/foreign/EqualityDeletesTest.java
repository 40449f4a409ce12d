package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deletes by key, which Flink writes and we only read. */
@Tag("long")
class EqualityDeletesTest extends SharedCatalogTest {
    @EachFormat
    void nullMatchesNullAndEachKeySetAppliesAlone(FileFormat format) throws Exception {
        ForeignTable t = create(PEOPLE, format);
        t.append(row(1, "a", "x"), row(2, null, "x"), row(3, null, "y"), row(null, "d", "y"), row(5, "A", "x"));
        t.append(row(6, "", "x"), row(7, "a", null), row(8, "b", null));
        t.commit(
                t.equalityDeletes("name region", row(null, "x"), row("a", "x"), row("b", null)),
                t.equalityDeletes("id", row((Object) null), row(99)));

        assertRows(t, "3 null y", "5 A x", "6  x", "7 a null");
        assertQuery("SELECT id FROM t WHERE name IS NULL", "3");
        assertQuery("SELECT region FROM t WHERE id < 4", "y");
    }

    @Test
    void rowsOfTheSameCommitAndLaterOnesSurvive() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.append(row(1, "old", "x"), row(2, "old", "x"), row(3, "old", "x"));
        // As in an upsert stream, a row that its own commit replaces is deleted by position.
        DataFile upserts = t.data(row(1, "replaced", "x"), row(1, "same", "x"), row(3, "same", "x"));
        long first = t.commit(upserts, t.equalityDeletes("id", row(1), row(2), row(3)), t.positionDeletes(0, upserts));
        t.append(row(2, "later", "x"));
        t.commit(t.equalityDeletes("id", row(3)));

        assertRows(t, "1 same x", "2 later x");
        assertQuery("SELECT id, name FROM t VERSION AS OF " + first, "1 same", "3 same");
    }

    @Test
    void aDeleteKeepsToItsPartitionUnlessItHasNone() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET, "region");
        for (String region : Arrays.asList("x", "y", null)) {
            t.in(region).append(row(1, "a", region), row(2, "b", region), row(3, "c", region));
        }
        t.commit(
                t.in("x").equalityDeletes("id", row(1), row(9)),
                t.in((Object) null).equalityDeletes("id", row(2)));
        t.table().updateSpec().removeField("region").commit();
        t.commit(t.equalityDeletes("id", row(3)));
        // The same value under another layout is another partition.
        t.table().updateSpec().addField("name").commit();
        t.in("y").append(row(1, "y", "z"), row(4, "y", "z"));
        t.commit(t.in("y").equalityDeletes("id", row(1)));

        assertRows(t, "2 b x", "1 a y", "2 b y", "1 a null", "4 y z");
        assertQuery("SELECT id FROM t WHERE region = 'y'", "1", "2");
        assertQuery("SELECT id FROM t WHERE region IS NULL", "1");
    }

    @EachFormat
    void aKeyMayLieInAStruct(FileFormat format) throws Exception {
        Types.StructType address = Types.StructType.of(
                optional(3, "zip", Types.IntegerType.get()), optional(4, "city", Types.StringType.get()));
        ForeignTable t =
                create(new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "home", address)), format);
        t.append(row(1, row(10, "a")), row(2, row(20, "b")), row(3, row(null, "c")), row(4, null));
        t.commit(t.equalityDeletes("home.zip", row(row(10))));
        assertRows(t, "2 {'zip': 20, 'city': b}", "3 {'zip': NULL, 'city': c}", "4 null");

        t.commit(t.equalityDeletes("home.zip", row(row((Object) null))));
        assertQuery("SELECT id FROM t", "2");
        t.table().updateSchema().deleteColumn("home.zip").commit();
        assertQuery("FROM t", "2 {'city': b}");
        t.table().updateSchema().deleteColumn("home").commit();
        assertQuery("FROM t", "2");
    }

    @EachFormat
    void aKeyStillAppliesOnceRenamedOrDropped(FileFormat format) throws Exception {
        ForeignTable t = create(PEOPLE, format);
        t.append(row(1, "a", "x"), row(2, "b", "y"), row(3, "c", "z"));
        t.commit(t.equalityDeletes("name", row("a")));
        t.table().updateSchema().renameColumn("name", "label").commit();
        t.table().updateSchema().renameColumn("region", "name").commit();
        t.commit(t.equalityDeletes("name", row("y")));
        assertRows(t, "3 c z");

        t.table().updateSchema().deleteColumn("label").commit();
        t.table().updateSchema().addColumn("label", Types.StringType.get()).commit();
        assertQuery("FROM t", "3 z null");
        assertChanges("UPDATE t SET label = 'a' WHERE id > 0", 1);
        assertQuery("FROM t", "3 z a");
    }

    @EachFormat
    void aKeyMatchesAcrossItsPromotion(FileFormat format) throws Exception {
        ForeignTable t = create(
                new Schema(
                        optional(1, "id", Types.IntegerType.get()), optional(2, "price", Types.DecimalType.of(5, 2))),
                format);
        t.append(row(1, null), row(2, null), row(3, new BigDecimal("-3.50")), row(4, new BigDecimal("4.50")));
        t.commit(t.equalityDeletes("id", row(1)));
        t.table()
                .updateSchema()
                .updateColumn("id", Types.LongType.get())
                .updateColumn("price", Types.DecimalType.of(30, 2))
                .commit();
        t.commit(
                t.equalityDeletes("id", row(2L), row((1L << 32) + 4)),
                t.equalityDeletes("price", row(new BigDecimal("-3.50"))));

        assertRows(t, "4 4.50");
    }

    @Test
    void aKeyThatWasAddedLaterIsNullInOlderRows() throws Exception {
        ForeignTable t = create(PEOPLE.select("id"), FileFormat.PARQUET);
        t.append(row(1));
        t.table().updateSchema().addColumn("name", Types.StringType.get()).commit();
        t.append(row(2, "b"), row(3, null));
        t.commit(t.equalityDeletes("name", row((Object) null)));

        assertRows(t, "2 b");
    }

    @Test
    void onlyTheKeyOfAStoredRowCounts() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.append(row(1, "a", "x"), row(2, "a", "x"));
        t.commit(t.equalityDeletes("id", PEOPLE, row(1, "z", "z")));

        assertRows(t, "2 a x");
        assertQuery("SELECT id FROM t WHERE name = 'a'", "2");
    }

    @ParameterizedTest
    @CsvSource({"2, copy-on-write", "2, merge-on-read", "3, merge-on-read"})
    void ourChangesBringNoDeletedRowBack(int version, String mode) throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET, "region");
        DataFile file = t.in("x").append(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"), row(4, "d", "x"));
        t.in("y").append(row(5, "e", "y"), row(6, "f", "y"));
        t.commit(
                t.in("x").equalityDeletes("id", row(1)),
                t.in("x").positionDeletes(1, file),
                t.in("y").equalityDeletes("id", row(5)));
        warehouse.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '%d')".formatted(version));
        setWriteMode(mode);

        // The filter rules out the deleted key, which the changed row then takes.
        assertChanges("UPDATE t SET id = 1 WHERE id = 4", 1);
        assertQuery("FROM t", "3 c x", "1 d x", "6 f y");
        assertChanges("DELETE FROM t WHERE name IN ('a', 'b', 'c')", 1);
        assertChanges("DELETE FROM t WHERE region = 'y'", 1);
        assertRows(t, "1 d x");
    }

    @Test
    void changesListEachDeletedRowOnce() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        DataFile file = t.data(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"));
        long start = t.commit(file);
        t.commit(t.data(row(1, "new", "x")), t.equalityDeletes("id", row(1), row(9)));
        t.commit(t.equalityDeletes("name", row("a"), row("b")), t.positionDeletes(1, file));
        t.commit(t.equalityDeletes("region", row("x")));

        assertQuery(
                "SELECT _change_ordinal, _change_type, id, name FROM table_changes('t', %d)".formatted(start),
                "0 DELETE 1 a",
                "0 INSERT 1 new",
                "1 DELETE 2 b",
                "2 DELETE 1 new",
                "2 DELETE 3 c");
    }
}
