package dev.growler.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.Partitioner;

/** Sends each block to the last task whose first place is not after the block's. */
final class ByPlace extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final long[] firsts;

    ByPlace(List<Long> firsts) {
        this.firsts = firsts.stream().mapToLong(Long::longValue).toArray();
    }

    @Override
    public int numPartitions() {
        return firsts.length;
    }

    @Override
    public int getPartition(Object place) {
        int found = Arrays.binarySearch(firsts, (Long) place);
        // A repeated task may have sent what no task expects. The one that gets it notices.
        return found >= 0 ? found : Math.max(0, -found - 2);
    }
}
