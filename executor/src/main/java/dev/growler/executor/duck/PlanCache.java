package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.cache.Caches;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.read.TableNameHints;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a connection has concluded from DuckDB's plans over stand-ins. Such a plan depends on the statement, the views and the
 * settings, but on no table's rows, so a conclusion outlasts commits.
 */
final class PlanCache {

    private record Key(String digest, List<?> question) {}

    private final Cache<Key, Object> answers;

    PlanCache(int size) {
        this.answers = Caches.create(size);
    }

    /** Gives the answer that is kept, or else finds it. One is not kept if the views changed meanwhile. */
    @SuppressWarnings("unchecked")
    <T> Optional<T> get(
            Workspace workspace,
            Sql statement,
            List<?> question,
            Supplier<Optional<T>> planning,
            BooleanSupplier mayKeep) {
        var key = new Key(digest(workspace, statement), question);
        T known = (T) answers.getIfPresent(key);
        if (known != null) {
            return Optional.of(known);
        }
        Optional<T> answer = planning.get();
        if (answer.isPresent()
                && mayKeep.getAsBoolean()
                && key.digest().equals(digest(workspace, statement))
                && texts(workspace, statement).allMatch(PlanCache::isRepeatable)) {
            answers.put(key, answer.get());
        }
        return answer;
    }

    void clear() {
        answers.invalidateAll();
    }

    private static Stream<Sql> texts(Workspace workspace, Sql statement) {
        return Stream.concat(
                Stream.of(statement, Sql.name(workspace.searched())),
                workspace.views().stream().flatMap(view -> Stream.of(Sql.name(view.name()), view.query())));
    }

    private static String digest(Workspace workspace, Sql statement) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            texts(workspace, statement)
                    .forEach(sql -> digest.update((sql.text().length() + ":" + sql.text()).getBytes(UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether it reads no file, and calls nothing whose value, which the plan would hold as a constant, can change. */
    private static boolean isRepeatable(Sql sql) {
        TableNameHints hints = TableNameHints.of(sql);
        if (!hints.files().isEmpty()
                || hints.inspects()
                || !hints.calls().stream().allMatch(call -> new Tokens(call).are(0, "repeat_row"))) {
            return false;
        }
        var tokens = new Tokens(new Span(sql.text(), 0));
        return IntStream.range(0, tokens.end())
                .filter(i -> tokens.get(i).isName())
                .noneMatch(i -> mayChange(tokens, i));
    }

    /** A time of day gets the offset that its zone has today. */
    private static boolean mayChange(Tokens tokens, int index) {
        String word = Names.fold(tokens.get(index).value());
        return Volatility.CLOCK_WORDS.contains(word)
                || word.equals("timetz")
                || tokens.are(index, "TIME", "WITH")
                || (tokens.are(index + 1, "(")
                        && (Volatility.FUNCTIONS.contains(word) || Volatility.STABLE_FUNCTIONS.contains(word)));
    }
}
