package dev.growler.spark;

import dev.growler.common.ThreadLoader;
import dev.growler.jdbc.EngineLoader;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** What spark-submit starts: the command line, with Spark as its cluster. */
public final class Submit {
    private Submit() {}

    public static void main(String[] arguments) {
        // It holds the arguments, passwords too, and Spark would put it in its UI and its event log.
        System.clearProperty("sun.java.command");
        int status = Collections.disjoint(List.of(arguments), List.of("-h", "--help", "--version"))
                ? runOnSpark(arguments)
                : run(arguments);
        // YARN takes any call of exit for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static int runOnSpark(String[] arguments) {
        SparkContext context = SparkContext.getOrCreate(settings());
        try {
            SparkCluster.offer();
            return run(Stream.concat(Stream.of("--set", "cluster=" + SparkCluster.NAME), Stream.of(arguments))
                    .toArray(String[]::new));
        } finally {
            context.stop();
        }
    }

    private static SparkConf settings() {
        return new SparkConf()

                // Spark's chatter would bury the script's output.
                .setIfMissing("spark.log.level", "WARN")
                // The driver must hear of every file, however many there are.
                .setIfMissing("spark.driver.maxResultSize", "0");
    }

    private static int run(String[] arguments) {
        @SuppressWarnings("unchecked")
        ToIntFunction<String[]> commandLine = EngineLoader.create("dev.growler.shell.Embedded", ToIntFunction.class);
        return ThreadLoader.with(commandLine.getClass().getClassLoader(), () -> commandLine.applyAsInt(arguments));
    }
}
