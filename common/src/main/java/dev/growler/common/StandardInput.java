package dev.growler.common;

import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The process's standard input, which can be read only once. */
public final class StandardInput {
    /** Its name where a file's is expected, on every system. */
    public static final String PATH = "/dev/stdin";

    private static final Set<String> NAMES = Set.of(PATH, "/dev/fd/0", "/proc/self/fd/0");

    private static final AtomicReference<@Nullable String> USE = new AtomicReference<>();

    private StandardInput() {}

    public static boolean isNamed(String path) {
        return NAMES.contains(path);
    }

    /** Says that statements are read from it, so that none of them can read it as data. */
    public static void reserveForStatements() {
        USE.set("the statements come from it. Give those with -c or -f");
    }

    /** Says that the process is a server, whose clients have inputs of their own. */
    public static void reserveForServer() {
        USE.set("it is the server's. Send the data with COPY FROM STDIN");
    }

    /** Gives it to the first statement that asks. A later one would take its end for an empty file. */
    public static InputStream take() {
        String use =
                USE.compareAndExchange(null, "an earlier statement has read it. Save it to a file or a table first");
        if (use != null) {
            throw new GrowlerException(SqlState.NOT_READY, "Cannot read standard input: " + use);
        }
        return System.in;
    }
}
