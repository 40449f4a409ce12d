package dev.growler.benchmark.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The queries of the generator's jar, each as one statement that every engine takes. */
public final class TpchQueries {
    public static final int COUNT = 22;

    private TpchQueries() {}

    public static String text(int number) {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(requireNonNull(text).readAllBytes(), UTF_8)
                    .replaceFirst("--.*", "")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
                    .replace(";", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
