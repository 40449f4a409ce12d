package dev.growler.tests.property;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Random queries that all have the columns k, g, v and d, so that any can read any other. Each has one right result. */
final class RandomQueries {
    private final Dice dice;
    private final List<String> sources;

    RandomQueries(Dice dice, List<String> sources) {
        this.dice = dice;
        this.sources = sources;
    }

    String query(int depth) {
        return switch (dice.below(14)) {
            case 0 -> "SELECT %s FROM %s x WHERE %s".formatted(row("x"), source(depth), filter("x"));
            case 1 ->
                dice.pick(
                                "SELECT k, g, unnest(range(v %% 3)) AS v, d FROM %s x",
                                "SELECT k, g, e AS v, d FROM %s x, unnest([v, v %% 2]) AS items(e)")
                        .formatted(source(depth));
            case 2 ->
                "FROM %s x %s FROM %s y"
                        .formatted(
                                source(depth),
                                dice.pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT ALL"),
                                source(depth));
            case 3 -> "SELECT DISTINCT %s FROM %s x".formatted(row("x"), source(depth));
            case 4, 5, 6, 7 -> joined(depth, aliases -> "SELECT %s FROM %%s".formatted(row(aliases)));
            case 8, 9 -> grouped("%s x".formatted(source(depth)), "x");
            case 10 -> joined(depth, aliases -> grouped("%s", aliases));
            case 11 ->
                "WITH shared AS (FROM %s x) SELECT %s FROM shared x LEFT JOIN (%s) y ON x.k = y.k"
                        .formatted(source(depth), row("x", "y"), grouped("shared z", "z"));
            default -> windowed(depth);
        };
    }

    private String source(int depth) {
        return depth > 1 && !dice.oneIn(3) ? "(" + query(depth - 1) + ")" : dice.pick(sources);
    }

    /** The function gives the query around the FROM clause, which it has as %s. */
    private String joined(int depth, Function<String[], String> query) {
        var visible = new ArrayList<>(List.of("x"));
        String from = source(depth) + " x";
        for (String alias : dice.oneIn(2) ? List.of("y") : List.of("y", "z")) {
            String type = dice.pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
            String right = source(alias.equals("y") ? depth : 1) + " " + alias;
            if (dice.oneIn(6)) {
                right = "(%s %s JOIN %s %s2 ON %s)"
                        .formatted(right, dice.pick("INNER", "LEFT", "FULL"), source(1), alias, on(alias, alias + "2"));
            }
            from += " %s JOIN %s ON %s"
                    .formatted(
                            type,
                            right,
                            on(dice.pick(visible), alias)
                                    + (dice.oneIn(5) ? " AND " + on(dice.pick(visible), alias) : ""));
            if (!type.equals("SEMI") && !type.equals("ANTI")) {
                visible.add(alias);
            }
        }
        String where = dice.oneIn(3)
                ? " WHERE " + (dice.oneIn(3) ? on(visible.get(0), dice.pick(visible)) : filter(dice.pick(visible)))
                : "";
        return query.apply(visible.toArray(String[]::new)).replace("%s", from + where);
    }

    private String on(String left, String right) {
        return dice.pick(
                        "L.k = R.k",
                        "L.k = R.k",
                        "L.k = R.k",
                        "R.v = L.k",
                        "L.g = R.g AND L.d = R.d",
                        "L.k = R.k AND R.v > 2",
                        "L.k + 1 = R.k",
                        "coalesce(L.k, 0) = coalesce(R.k, 0)",
                        "L.k IS NOT DISTINCT FROM R.k",
                        "L.k = R.k + 1 AND L.v < R.v")
                .replace("L.", left + ".")
                .replace("R.", right + ".");
    }

    private String grouped(String from, String... aliases) {
        String value = dice.pick(aliases) + ".v";
        String total = dice.pick(
                        "sum(V)",
                        "count(*)",
                        "count(DISTINCT V)",
                        "max(V)",
                        "median(V) * 2",
                        "sum(V / 2) * 2",
                        "list(V ORDER BY V)[1]",
                        "first(V ORDER BY V DESC)")
                .replace("V", value);
        String k = dice.pick("", "", "2 * ") + dice.pick(aliases) + ".k";
        String g = dice.pick(aliases) + ".g";
        String d = dice.pick("%s.d", "date_trunc('month', %s.d)::DATE").formatted(dice.pick(aliases));
        String select = "SELECT %s AS k, %s AS g, (%s)::BIGINT AS v, %s AS d FROM %s GROUP BY ";
        return switch (dice.below(4)) {
                    case 0 ->
                        select.formatted(k, g, total, d, from)
                                + dice.pick("ALL", "1, 2, 4", "1, ROLLUP (%s, %s)".formatted(g, d));
                    case 1 -> select.formatted("min(" + k + ")", "max(" + g + ")", total, d, from) + "ALL";
                    case 2 -> select.formatted("min(" + k + ")", "max(" + g + ")", total, "min(" + d + ")", from) + k;
                    default -> select.formatted(k, "min(" + g + ")", total, "max(" + d + ")", from) + k;
                }
                + (dice.oneIn(4) ? " HAVING count(*) > 1" : "");
    }

    private String windowed(int depth) {
        String order =
                "PARTITION BY %s ORDER BY x.v, x.k, x.g, x.d".formatted(dice.pick("x.k", "x.g", "x.k, x.d", "x.v % 2"));
        return dice.pick(
                        "FROM @ x QUALIFY row_number() OVER (W) <= 2",
                        "SELECT k, g, rank() OVER (W) AS v, d FROM @ x",
                        "SELECT k, g, (sum(x.v) OVER (W))::BIGINT AS v, d FROM @ x",
                        "SELECT k, g, lag(x.v) OVER (W) AS v, d FROM @ x",
                        "SELECT * EXCLUDE (place) FROM (SELECT *, row_number() OVER (W) AS place FROM @ x) WHERE place = 1",
                        "SELECT DISTINCT ON (x.k) * FROM @ x ORDER BY v, g, d")
                .replace("(W)", "(" + order + ")")
                .replace("@", source(depth));
    }

    private String row(String... aliases) {
        return "%s AS k, %s AS g, %s AS v, %s.d"
                .formatted(
                        dice.pick("%s.k", "%s.k", "coalesce(%s.k, 1)").formatted(dice.pick(aliases)),
                                dice.pick("%s.g", "lower(%s.g)").formatted(dice.pick(aliases)),
                        dice.pick("%s.v", "(%s.v + %s.k) %% 7").formatted(dice.pick(aliases), dice.pick(aliases)),
                                dice.pick(aliases));
    }

    String filter(String alias) {
        return dice.pick(
                        "T.k < 3",
                        "T.k IS NULL",
                        "T.v % 2 = 0",
                        "T.g <> 'a'",
                        "T.d >= DATE '2026-02-01'",
                        "T.k = 2 OR T.v > 3",
                        "T.v IS DISTINCT FROM 1")
                .replace("T.", alias + ".");
    }
}
