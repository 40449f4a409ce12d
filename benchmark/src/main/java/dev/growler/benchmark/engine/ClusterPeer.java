package dev.growler.benchmark.engine;

import dev.growler.spark.SparkCluster;
import dev.growler.spi.cluster.Clusters;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A {@link JdbcPeer} that is a Spark application. Between the requests {@link #START} and {@link #STOP}, its driver is metered. */
public final class ClusterPeer {
    public static final String START = "start the meter";
    /** Its row has the seconds of planning, of the commit and in all, and the most bytes that were live in the heap. */
    public static final String STOP = "stop the meter";

    static final String CLUSTER = "metered";

    private ClusterPeer() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        SparkCluster.offer();
        var meter = new DriverMeter(Clusters.named("spark").orElseThrow());
        Clusters.offer(CLUSTER, meter);
        JdbcPeer.serve(arguments[0], (connection, request) -> switch (request) {
            case START -> {
                meter.start();
                yield List.of();
            }
            case STOP -> {
                DriverMeter.Reading reading = meter.stop();
                yield List.of(List.of(reading.planning(), reading.commit(), reading.total(), reading.heapBytes()));
            }
            default -> JdbcPeer.rows(connection, request);
        });
    }
}
