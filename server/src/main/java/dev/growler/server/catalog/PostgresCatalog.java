package dev.growler.server.catalog;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.Session;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One session's pg_catalog. Only what its queries use is defined, and the facts are brought up to date before each. */
public final class PostgresCatalog {
    /** A query without one of these words needs no translation. */
    private static final Set<String> WORDS = Stream.of(
                    CatalogDefinition.all().stream()
                            .map(definition -> definition
                                    .name()
                                    .get(definition.name().get(0).equals(CatalogDefinition.CATALOG) ? 1 : 0)),
                    CatalogTranslation.ID_TYPES.stream(),
                    CatalogTranslation.TYPES.keySet().stream(),
                    Stream.of(CatalogDefinition.CATALOG, "current_setting", "format"),
                    CatalogTranslation.KEYWORDS.stream())
            .flatMap(words -> words)
            .collect(Collectors.toSet());

    private final Session session;
    private final ObjectIds ids;
    private final Supplier<Map<String, String>> settings;

    /** The statement that has last made each definition. */
    private final Map<CatalogDefinition, String> made = new HashMap<>();

    /** @param settings gives those of {@code pg_settings}, by name */
    public PostgresCatalog(Session session, ObjectIds ids, Supplier<Map<String, String>> settings) {
        this.session = session;
        this.ids = ids;
        this.settings = settings;
    }

    /** The query that the engine is to run in the place of this one, if it uses pg_catalog. */
    public Optional<Sql> translate(Span query, Predicate<String> isSetting) {
        if (!mayNeedTranslation(new Tokens(query))) {
            return Optional.empty();
        }
        var used = new LinkedHashSet<CatalogDefinition>();
        Optional<Sql> translated = session.sideObjects().parsing(parser -> {
            var translation = new CatalogTranslation(parser, isSetting);
            Optional<Sql> text = translation.translate(query.text());
            translation.used().forEach(definition -> addAfterItsUses(definition, used));
            return text;
        });
        define(used);
        return translated;
    }

    /** The names of types count only where a type can stand, since they are also common names of columns. */
    private static boolean mayNeedTranslation(Tokens tokens) {
        for (int i = 0; !tokens.endsAt(i); i++) {
            String word = tokens.get(i).isName() ? Names.fold(tokens.get(i).value()) : "";
            if (WORDS.contains(word)
                    && (!CatalogTranslation.TYPES.containsKey(word)
                            || (i > 0 && (tokens.are(i - 1, "::") || tokens.are(i - 1, "AS"))))) {
                return true;
            }
        }
        return false;
    }

    private static void addAfterItsUses(CatalogDefinition definition, Set<CatalogDefinition> all) {
        if (!all.contains(definition)) {
            definition.uses().forEach(name -> addAfterItsUses(CatalogDefinition.named(name), all));
            all.add(definition);
        }
    }

    private void define(Set<CatalogDefinition> definitions) {
        var facts = new CatalogFacts(session, ids, settings);
        for (CatalogDefinition definition : definitions) {
            String sql = definition.sql().contains("$rows")
                    ? definition
                            .sql()
                            .replace(
                                    "$rows",
                                    Sql.string(facts.rowsOf(definition.name().get(1)))
                                            .text())
                    : definition.sql();
            if (made.isEmpty()) {
                session.sideObjects().define(CatalogDefinition.database());
            }
            if (!sql.equals(made.get(definition))) {
                session.sideObjects().define(Sql.printed(sql));
                made.put(definition, sql);
            }
        }
    }
}
