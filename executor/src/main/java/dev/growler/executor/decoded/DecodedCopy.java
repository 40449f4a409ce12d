package dev.growler.executor.decoded;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A DuckDB file with some columns of the live rows of some data files. It never changes.
 *
 * @param table the table's UUID
 * @param files the number that each file's rows carry
 */
record DecodedCopy(Path path, long bytes, String table, Map<LiveFile, Integer> files, Set<StoredColumn> columns) {
    static final String TABLE = "decoded";
    static final String LACKS_COLUMN = "The column has not been decoded";
    static final Sql FILE = Sql.name("file");

    /** Each costs a comparison for every row. */
    private static final int MOST_RANGES = 16;

    /** The name under which it is attached. */
    String name() {
        return RowAddress.HIDDEN + "_" + path.getFileName();
    }

    boolean holdsAllOf(DecodedCopy other) {
        return columns.containsAll(other.columns) && files.keySet().containsAll(other.files.keySet());
    }

    /**
     * The query for the rows of those wanted files that it has, under the scan's names. A column that it lacks fails if it is
     * used. There is none if those files are too scattered.
     */
    Optional<Sql> rows(List<LiveFile> wanted, Scan scan) {
        var numbers = new BitSet();
        wanted.stream().map(files::get).filter(Objects::nonNull).forEach(numbers::set);
        var ranges = new ArrayList<Sql>();
        for (int from = numbers.nextSetBit(0); from >= 0; from = numbers.nextSetBit(numbers.nextClearBit(from))) {
            ranges.add(Sql.of("? BETWEEN ? AND ?", FILE, Sql.number(from), Sql.number(numbers.nextClearBit(from) - 1)));
        }
        if (ranges.isEmpty() || ranges.size() > MOST_RANGES) {
            return Optional.empty();
        }
        return Optional.of(Sql.of(
                "SELECT ? FROM ? AS ? WHERE ?",
                Sql.list(
                        scan.schema().columns(),
                        column -> Sql.of("? AS ?", value(StoredColumn.of(column, scan)), Sql.name(column.name()))),
                Sql.name(List.of(name(), "main", TABLE)),
                Sql.name(TABLE),
                numbers.cardinality() == files.size() ? Sql.TRUE : Sql.join(" OR ", ranges)));
    }

    /** The failure is a cast's. DuckDB takes error() for volatile, and then plans subqueries badly even if the column is unused. */
    private Sql value(StoredColumn column) {
        return columns.contains(column)
                ? Sql.of("?.?", Sql.name(TABLE), column.name())
                : Sql.of(
                        "CASE WHEN CAST(concat(?, ?) AS BOOLEAN) THEN CAST(NULL AS ?) END",
                        Sql.string(LACKS_COLUMN),
                        FILE,
                        DuckTypes.of(column.type()));
    }
}
