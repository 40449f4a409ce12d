package dev.growler.tests.property;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code -Dproperty.statements} says how many changes to make; the reads after each come on top. {@code -Dproperty.seed}
 * is the first table's seed, from which the others follow, so runs with different seeds share no table.
 */
@Tag("long")
class RandomStatementsTest {
    private static final long SEED = Long.getLong("property.seed", 1);
    private static final int STATEMENTS = Integer.getInteger("property.statements", 160);
    /** A short life keeps a table's files few, its statements quick, and a failure's script readable. */
    private static final int STATEMENTS_PER_TABLE = 20;

    /** The caches as they are by default, forced on, and forced tiny. */
    private static final List<Map<String, String>> CACHES = List.of(
            Map.of(),
            Map.of("decoded.rereads", "0", "cache.tables", "0"),
            Map.of("decoded.rereads", "0", "decoded.size", "1MB", "cache.tables", "1", "cache.plans", "1"));

    static LongStream seeds() {
        return LongStream.iterate(SEED, seed -> new SplittableRandom(seed).nextLong())
                .limit((STATEMENTS + STATEMENTS_PER_TABLE - 1) / STATEMENTS_PER_TABLE);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void tableBehavesLikeDuckDbsOwn(long seed, @TempDir Path folder) throws SQLException {
        run(seed, folder, RandomStatementsTest::play);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void keysAndDefaultsBehaveLikeDuckDbsOwn(long seed, @TempDir Path folder) throws SQLException {
        run(seed, folder, RandomStatementsTest::playWithKeys);
    }

    private interface Game {
        void play(Dice dice, Twins twins) throws SQLException;
    }

    private static void run(long seed, Path folder, Game game) throws SQLException {
        try (var twins = new Twins(folder, CACHES.get(Math.floorMod(seed, CACHES.size())))) {
            try {
                game.play(new Dice(seed), twins);
            } catch (SQLException | RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "Repeat with -Dproperty.seed=%d -Dproperty.statements=%d%n%s%s"
                                .formatted(seed, STATEMENTS_PER_TABLE, twins.script(), e.getMessage()),
                        e);
            }
        }
    }

    private static void playWithKeys(Dice dice, Twins twins) throws SQLException {
        var changes = new KeyedChanges(dice);
        twins.define(changes.create());
        for (int i = 0; i < STATEMENTS_PER_TABLE; i++) {
            twins.changeReturning(changes.next(), i % 2 == 0);
            twins.read("SELECT %s FROM t".formatted(KeyedChanges.ROW));
        }
        twins.define(Step.oursAlone("CHECK TABLE t"));
    }

    private static void play(Dice dice, Twins twins) throws SQLException {
        var table = new Table(dice);
        var layouts = new Layouts(dice, table);
        var filters = new Filters(dice, table);
        var changes = new Changes(dice, table, filters);
        var alterations = new Alterations(dice, table, layouts);
        twins.define(layouts.create());
        for (int i = 0; i < STATEMENTS_PER_TABLE; i++) {
            if (dice.oneIn(8)) {
                twins.setZone(dice.pick("UTC", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Apia"));
            }
            if (i < 2) {
                twins.change(changes.insert(), false);
            } else if (dice.oneIn(4)) {
                twins.define(dice.oneIn(3) ? layouts.change() : alterations.next());
            } else {
                twins.change(changes.next(), i % 2 == 0);
            }
            if (i % 12 == 11) {
                twins.define(Step.oursAlone("CHECK TABLE t"));
                twins.define(Step.oursAlone("OPTIMIZE t"));
            }
            String rows = "SELECT %s FROM t".formatted(table.rowText("t"));
            if (i % 4 == 3) {
                twins.read(rows + " ORDER BY ALL");
            }
            // Only a sorted query reads decoded copies.
            twins.read(rows + " WHERE " + filters.on("t") + (i % 2 == 0 ? " ORDER BY ALL" : ""));
        }
    }
}
