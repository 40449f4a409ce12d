package dev.growler.server.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.statement.UserText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table, view, macro or type of the resources. A session's DuckDB has it in a database of its own, since DuckDB's {@code
 * pg_catalog} cannot be changed.
 *
 * @param sql the statement that creates it there. One of the facts takes its rows as {@code $rows}
 * @param uses the names of the definitions that it mentions
 */
record CatalogDefinition(List<String> name, Kind kind, String sql, Set<List<String>> uses) {
    enum Kind {
        TABLE,
        VIEW,
        MACRO,
        TYPE
    }

    static final String CATALOG = "pg_catalog";

    private static final String DATABASE = "growler_postgres";
    private static final Map<String, String> SCHEMAS =
            Map.of(CATALOG, "catalog", "information_schema", "information", "facts", "facts");
    private static final Map<List<String>, CatalogDefinition> ALL = Stream.of(
                    "facts", "relations", "absent", "functions", "information")
            .flatMap(CatalogDefinition::read)
            .collect(Collectors.toMap(CatalogDefinition::name, definition -> definition));

    /** The statements that make the database. */
    static Sql database() {
        return Sql.of(
                "ATTACH IF NOT EXISTS ':memory:' AS ?; ?",
                Sql.name(DATABASE),
                Sql.join(
                        "; ",
                        SCHEMAS.values().stream()
                                .map(schema ->
                                        Sql.of("CREATE SCHEMA IF NOT EXISTS ?", Sql.name(List.of(DATABASE, schema))))
                                .toList()));
    }

    static Collection<CatalogDefinition> all() {
        return ALL.values();
    }

    /** What a client means by a name. As in PostgreSQL, a bare one is looked for in pg_catalog first. */
    static Optional<CatalogDefinition> find(List<String> written, Kind kind) {
        List<String> name = Names.fold(written.size() == 1 ? List.of(CATALOG, written.get(0)) : written);
        return Optional.ofNullable(ALL.get(name)).filter(definition -> definition.kind == kind);
    }

    static CatalogDefinition named(List<String> name) {
        return requireNonNull(ALL.get(name), name::toString);
    }

    /** Its name in DuckDB. */
    List<String> path() {
        return path(name);
    }

    private static List<String> path(List<String> name) {
        return List.of(DATABASE, requireNonNull(SCHEMAS.get(name.get(0))), name.get(1));
    }

    private static Stream<CatalogDefinition> read(String resource) {
        try (InputStream in = requireNonNull(CatalogDefinition.class.getResourceAsStream(resource + ".sql"))) {
            return Script.split(new Span(new String(in.readAllBytes(), UTF_8), 0)).stream()
                    .map(CatalogDefinition::of);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each statement is CREATE, the kind and the name. */
    private static CatalogDefinition of(Span statement) {
        var tokens = new Tokens(statement);
        var text = new UserText();
        var names = new LinkedHashSet<List<String>>();
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (SCHEMAS.containsKey(tokens.get(i).text()) && tokens.are(i + 1, ".")) {
                List<String> name =
                        List.of(tokens.get(i).text(), tokens.get(i + 2).value());
                names.add(name);
                text.replace(tokens.get(i).offset(), tokens.get(i + 2).end(), Sql.name(path(name)));
            }
        }
        List<String> own = names.iterator().next();
        names.remove(own);
        return new CatalogDefinition(
                own,
                Kind.valueOf(tokens.keyword(1)),
                "CREATE OR REPLACE " + text.sql(tokens.span(1, tokens.end())).text(),
                names);
    }
}
