package dev.growler.executor.remote;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import dev.growler.executor.remote.RowGroups.Slice;
import dev.growler.executor.remote.SortBounds.Rank;
import dev.growler.planner.plan.RowLimit;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiPredicate;
import org.apache.iceberg.FileScanTask;

/**
 * Finds the few row groups that hold the answer to a query with a LIMIT. It takes more and more of them, the most promising
 * first, until the query gives all its rows from those that sort before everything that is left. The query itself is asked,
 * so its filters and the table's deletes count exactly.
 */
final class LimitSearch {
    /** Each round takes this many times the rows of the last. */
    private static final int GROWTH = 4;

    private static final int FOOTERS_AT_ONCE = 16;

    /** Rows that have not been taken. The turn orders those of one rank, and an unopened file stands for its row groups. */
    private record Candidate(Slice slice, Rank rank, int turn, boolean isOpened) {}

    private final RowGroups rowGroups;
    private final RowLimit limit;
    private final Optional<SortBounds> bounds;
    private final PriorityQueue<Candidate> left;
    private final Queue<Candidate> unopened;

    private final List<Slice> taken = new ArrayList<>();
    private long takenRows;
    private int opened;

    LimitSearch(Scan scan, RowGroups rowGroups, RowLimit limit) {
        this.rowGroups = rowGroups;
        this.limit = limit;
        this.bounds = limit.order().map(SortBounds::new);
        Comparator<Candidate> order = Comparator.comparing(
                        Candidate::rank,
                        bounds.map(SortBounds::earliestFirst).orElse(Comparator.comparing(Rank::place)))
                .thenComparingInt(Candidate::turn)
                .thenComparingInt(candidate -> candidate.slice().rowGroup().orElse(0));
        this.left = new PriorityQueue<>(order);
        // A scan gives the rows of files with deletes first, and pages of an unsorted query should agree with it.
        scan.files().stream()
                .sorted(Comparator.comparing(task -> task.deletes().isEmpty()))
                .forEachOrdered(task -> left.add(candidate(Slice.whole(task), left.size(), false)));
        this.unopened = new PriorityQueue<>(left);
    }

    /** @param isEnough whether the query gives all its rows from those of a scan that pass a condition */
    Scan run(BiPredicate<Scan, Sql> isEnough) {
        for (double wanted = (double) limit.rows() + limit.offset();
                ;
                wanted = Math.max(1, takenRows) * (double) GROWTH) {
            take(wanted);
            Scan scan = rowGroups.scanOf(taken);
            if (left.isEmpty()
                    || isEnough.test(
                            scan,
                            bounds.map(sort -> sort.before(left.element().rank()))
                                    .orElse(Sql.TRUE))) {
                return scan;
            }
        }
    }

    /** Takes at least so many rows in all, and all that a sort might put first. The next one that is left is then opened. */
    private void take(double wanted) {
        while (!left.isEmpty()) {
            Candidate next = left.element();
            if (!next.isOpened()) {
                openMore();
            } else if (takenRows < wanted || (bounds.isPresent() && next.rank().equals(Rank.FIRST))) {
                taken.add(left.remove().slice());
                takenRows += next.slice().metrics().recordCount();
            } else {
                return;
            }
        }
    }

    /** Puts row groups in the place of the next files, of which it opens more each time. */
    private void openMore() {
        var turns = new LinkedHashMap<FileScanTask, Integer>();
        while (!unopened.isEmpty() && turns.size() < Math.max(FOOTERS_AT_ONCE, opened)) {
            Candidate file = unopened.remove();
            turns.put(file.slice().task(), file.turn());
        }
        opened += turns.size();
        left.removeIf(candidate -> turns.containsKey(candidate.slice().task()));
        rowGroups
                .slices(List.copyOf(turns.keySet()))
                .forEach(slice -> left.add(candidate(slice, requireNonNull(turns.get(slice.task())), true)));
    }

    private Candidate candidate(Slice slice, int turn, boolean isOpened) {
        return new Candidate(
                slice, bounds.map(sort -> sort.rank(slice.metrics())).orElse(Rank.FIRST), turn, isOpened);
    }
}
