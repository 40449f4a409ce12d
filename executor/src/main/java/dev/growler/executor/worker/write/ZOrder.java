package dev.growler.executor.worker.write;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * Orders rows so that those which are close in all of several columns lie together. It interleaves the bits of the values' ranks,
 * so each column counts alike whatever its type and spread.
 */
final class ZOrder {
    private static final int MOST_BITS = 16;

    private ZOrder() {}

    static Sql sorted(Sql selectList, Sql rows, List<Sql> columns) {
        int count = columns.size();
        int bits = Math.min(MOST_BITS, (Long.SIZE - 2) / count);
        var ranks = new ArrayList<Sql>();
        var places = new ArrayList<Sql>();
        for (int column = 0; column < count; column++) {
            Sql rank = Sql.name(RowAddress.HIDDEN + "_rank" + column);
            // Equal values share the rank in their middle, so that two halves of the rows differ in the first bit.
            ranks.add(Sql.of(
                    "CAST(floor((percent_rank() OVER (ORDER BY ? ASC) + cume_dist() OVER (ORDER BY ? ASC)) / 2 * ?) AS BIGINT) AS ?",
                    columns.get(column),
                    columns.get(column),
                    Sql.number((1L << bits) - 1),
                    rank));
            for (int bit = 0; bit < bits; bit++) {
                places.add(Sql.of(
                        "((? >> ? & 1) << ?)",
                        rank,
                        Sql.number(bit),
                        Sql.number((long) bit * count + count - 1 - column)));
            }
        }
        return Sql.of(
                "SELECT ? FROM (SELECT *, ? FROM (?)) ORDER BY ? ASC",
                selectList,
                Sql.list(ranks),
                rows,
                Sql.join(" + ", places));
    }
}
