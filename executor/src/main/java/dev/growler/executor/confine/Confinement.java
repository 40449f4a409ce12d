package dev.growler.executor.confine;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Attach;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Procedure;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a connection's SQL may reach. DuckDB itself is shut into the warehouse's folders. As it may read and write
 * anything there, and Java opens files too, whatever names a file is refused here.
 */
public final class Confinement {
    public static final Confinement NONE = new Confinement(Optional.empty());

    private static final Set<String> SETTINGS = Set.of(
            "VARIABLE",
            "TIME",
            "TIMEZONE",
            "CALENDAR",
            "DEFAULT_COLLATION",
            "DEFAULT_NULL_ORDER",
            "DEFAULT_ORDER",
            "IEEE_FLOATING_POINT_OPS",
            "INTEGER_DIVISION",
            "PRESERVE_IDENTIFIER_CASE",
            "PIVOT_LIMIT",
            "EXPLAIN_OUTPUT");
    private static final Set<String> PRAGMAS =
            Set.of("TABLE_INFO", "SHOW", "SHOW_TABLES", "SHOW_TABLES_EXPANDED", "VERSION", "FUNCTIONS", "COLLATIONS");
    private static final Set<Procedure> ADOPTING =
            Set.of(Procedure.ADD_FILES, Procedure.REGISTER_TABLE, Procedure.RELOCATE);

    /** The properties that say where a table's files go, or which class decides that. */
    private static final Pattern PLACING = Pattern.compile("write\\..*(path|impl)|location", Pattern.CASE_INSENSITIVE);

    private final Optional<FileMentions> mentions;

    private Confinement(Optional<FileMentions> mentions) {
        this.mentions = mentions;
    }

    /** Shuts DuckDB into these folders and its own scratch folder. Nothing undoes that. */
    public static Confinement to(Collection<Path> folders, Duck duck) {
        duck.confine(folders);
        return new Confinement(Optional.of(new FileMentions(duck)));
    }

    public void check(Statement statement, Span text) {
        if (mentions.isEmpty()) {
            return;
        }
        TableReferences.find(text).stream()
                .filter(TableReference.Scan.class::isInstance)
                .findFirst()
                .ifPresent(scan -> {
                    throw refusal("iceberg_scan").at(scan.text().offset());
                });
        if (statement instanceof Explain explain) {
            check(explain.statement(), text);
        } else if (statement instanceof Attach attach) {
            throw refusal("ATTACH").at(attach.target().offset());
        } else if (statement instanceof SourceStatement) {
            throw refusal("Reaching a database");
        } else if (statement instanceof Native command) {
            checkCommand(new Tokens(command.text()));
        } else if (statement instanceof CopyInto copy && copy.source() instanceof CopyInto.Files files) {
            throw refusal("Loading files").at(files.paths().offset());
        } else if (statement instanceof CreateTable create && create.location().isPresent()) {
            throw refusal("LOCATION").at(create.location().get().offset());
        } else if (statement instanceof Call call && ADOPTING.contains(call.procedure())) {
            throw refusal(Names.fold(call.procedure().name())).at(call.offset());
        }
    }

    /** For SQL that holds text of the user's, from wherever that came. */
    public void check(Sql query) {
        mentions.flatMap(known -> known.firstIn(query)).ifPresent(what -> {
            throw refusal(what);
        });
    }

    /** For the properties of a table, a view or a schema. */
    public void check(Map<String, String> before, Map<String, String> after) {
        if (mentions.isPresent()) {
            after.forEach((key, value) -> {
                if (PLACING.matcher(key).matches() && !value.equals(before.get(key))) {
                    throw refusal("Setting " + key);
                }
            });
        }
    }

    private static void checkCommand(Tokens tokens) {
        int name = Set.of("GLOBAL", "SESSION", "LOCAL").contains(tokens.keyword(1)) ? 2 : 1;
        String subject = tokens.get(name).value();
        String word = subject.toUpperCase(Locale.ROOT);
        switch (tokens.keyword(0)) {
            case "COPY" -> throw refusal("COPY of a file").at(tokens.get(0).offset());
            case "SET", "RESET", "PRAGMA" -> {
                if (!SETTINGS.contains(word) && !(tokens.are(0, "PRAGMA") && PRAGMAS.contains(word))) {
                    throw refusal(tokens.keyword(0) + " " + subject)
                            .at(tokens.get(name).offset());
                }
            }
            default -> {}
        }
    }

    private static GrowlerException refusal(String what) {
        return new GrowlerException(
                SqlState.NOT_PERMITTED, what + " is not allowed: this connection has external_access=false");
    }
}
