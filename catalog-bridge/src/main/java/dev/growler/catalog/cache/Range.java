package dev.growler.catalog.cache;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The bytes from one position up to, but without, another. */
record Range(long start, long end) {
    int length() {
        return Math.toIntExact(end - start);
    }

    static long size(Collection<Range> ranges) {
        return ranges.stream().mapToLong(range -> range.end() - range.start()).sum();
    }

    /** In order, with those that touch joined. */
    static List<Range> joined(Collection<Range> ranges) {
        return joined(ranges, 0);
    }

    /** The same, but also across gaps of up to so many bytes. */
    static List<Range> joined(Collection<Range> ranges, int gap) {
        var all = new ArrayList<Range>();
        ranges.stream().sorted(Comparator.comparingLong(Range::start)).forEach(next -> {
            int last = all.size() - 1;
            if (last >= 0 && next.start() <= all.get(last).end() + gap) {
                all.set(
                        last,
                        new Range(all.get(last).start(), Math.max(all.get(last).end(), next.end())));
            } else {
                all.add(next);
            }
        });
        return all;
    }

    /** What is left of it without the others, which are {@link #joined}, in pieces of at most this length. */
    List<Range> without(List<Range> others, int most) {
        var pieces = new ArrayList<Range>();
        long at = start;
        for (Range other :
                Stream.concat(others.stream(), Stream.of(new Range(end, end))).toList()) {
            for (long gapEnd = Math.min(end, other.start()); at < gapEnd; at = Math.min(gapEnd, at + most)) {
                pieces.add(new Range(at, Math.min(gapEnd, at + most)));
            }
            at = Math.max(at, other.end());
        }
        return pieces;
    }
}
