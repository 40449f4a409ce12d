package dev.growler.executor.decoded;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.cache.Caches;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How many values queries have read from each data file, which decides when decoding is worth its cost. Reading earns
 * credit and decoding spends it, so files that are soon replaced, or are rarely read, are never decoded.
 */
final class Rereads {
    /** About half a second's reading. A script that reads less than a few times this decodes nothing. */
    private static final long SHORT_SCRIPT_VALUES = 50_000_000;

    private final Cache<LiveFile, Long> credit = Caches.create(100_000);
    private final Cache<String, Set<StoredColumn>> columnsByTable = Caches.create(1000);
    private final Cache<Object, Boolean> shapes = Caches.create(10_000);
    private final AtomicLong total = new AtomicLong();

    /** Notes which columns of which tables a query reads, and tells whether an earlier one read just those. */
    boolean isRepeated(Map<String, Set<StoredColumn>> shape) {
        shape.forEach((table, columns) -> columnsByTable.asMap().merge(table, columns, Rereads::union));
        return shapes.asMap().put(shape, true) != null;
    }

    static <T> Set<T> union(Set<T> some, Set<T> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }

    /** The columns of a table that any query has read. */
    Set<StoredColumn> columnsOf(String table) {
        return requireNonNullElse(columnsByTable.getIfPresent(table), Set.of());
    }

    void earn(LiveFile file, long values) {
        credit.asMap().merge(file, values, Long::sum);
        total.addAndGet(values);
    }

    /** Whether these files have been read often enough to pay for decoding so many values. */
    boolean canPay(List<LiveFile> files, long values, int rereads) {
        return total.get() >= SHORT_SCRIPT_VALUES * rereads
                && credit.getAllPresent(files).values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                        >= values * rereads;
    }

    /** Spends their credit if they can pay. Of two sessions that ask at once, only one then decodes. */
    synchronized boolean spend(List<LiveFile> files, long values, int rereads) {
        boolean pays = canPay(files, values, rereads);
        if (pays) {
            credit.invalidateAll(files);
        }
        return pays;
    }

    /** After a failure to decode them, the files are left alone. */
    void refuse(List<LiveFile> files) {
        files.forEach(file -> credit.put(file, Long.MIN_VALUE / 2 / files.size()));
    }
}
