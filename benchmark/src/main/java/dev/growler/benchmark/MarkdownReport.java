package dev.growler.benchmark;

import dev.growler.benchmark.engine.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Prints Markdown tables, each row as soon as it is known. */
final class MarkdownReport {
    private MarkdownReport() {}

    static void heading(List<String> columns) {
        System.out.println();
        row(columns);
        System.out.println("|" + "---|".repeat(columns.size()));
    }

    static void contests() {
        heading(Stream.of(
                        Stream.of("Work"),
                        Stream.of(Kind.values()).map(Kind::title),
                        Stream.of("Growler's time ÷ DuckDB's (at most)", "Best peer's time ÷ Growler's (at least)"))
                .flatMap(part -> part)
                .toList());
    }

    static void contest(Work work, Map<Kind, Double> seconds) {
        var cells = new ArrayList<>(List.of(work.title));
        Stream.of(Kind.values())
                .forEach(kind -> cells.add(Optional.ofNullable(seconds.get(kind))
                        .map(MarkdownReport::time)
                        .orElse("")));
        double ours = Objects.requireNonNull(seconds.get(Kind.GROWLER));
        cells.add(Optional.ofNullable(seconds.get(Kind.DUCKDB))
                .map(duck -> atMost(ours / duck, work.againstDuck))
                .orElse(""));
        cells.add(Stream.of(Kind.SPARK, Kind.TRINO, Kind.PYICEBERG)
                .map(seconds::get)
                .filter(Objects::nonNull)
                .min(Double::compare)
                .map(peer -> against(peer / ours, work.againstPeers, peer / ours >= work.againstPeers))
                .orElse(""));
        row(cells);
    }

    static void growth(String work, double small, double large, double limit) {
        row(List.of(work, time(small), time(large), atMost(large / small, limit)));
    }

    /** A limit of 0 is none. */
    static void figure(String name, double value, double limit) {
        row(List.of(name, "", "", atMost(value, limit)));
    }

    private static String atMost(double value, double target) {
        return against(value, target, value <= target);
    }

    static void row(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    private static String against(double value, double target, boolean met) {
        return digits(value) + (target == 0 ? "" : " (%s%s)".formatted(met ? "" : "**misses** ", digits(target)));
    }

    static String time(double seconds) {
        return seconds < 1 ? digits(seconds * 1000) + " ms" : digits(seconds) + " s";
    }

    static String digits(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
