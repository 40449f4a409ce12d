package dev.growler.planner.statement;

import dev.growler.catalog.store.Namespaces;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.MacroForm;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.read.ShortQuery;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Defines in DuckDB, for one statement, the stored macros and types that a text may use. It goes by the tokens, as defining one too
 * many does no harm. It passes over the commonest names, so that most statements ask the catalog nothing.
 */
public final class RoutineUses {
    private static final Set<String> BEFORE_A_TABLE =
            Set.of("INTO", "TABLE", "VIEW", "EXISTS", "REFERENCES", "COPY", "OVERWRITE", "UPDATE", "CALL");
    private static final Set<String> COMMON_WORDS = Set.of("""
        values conflict key range partition tblproperties array row interval int integer bigint double float boolean date time \
        timestamp timestamptz text uuid blob json smallint tinyint hugeint\
        """.split(" ", -1));

    private final PlanContext context;

    /** By its path, whether each routine of the statement has been defined, or is still being so. */
    private final Map<List<String>, Boolean> defined;

    private final Set<Integer> offsets = new HashSet<>();

    RoutineUses(PlanContext context, Optional<RoutineUses> outer) {
        this.context = context;
        this.defined = outer.map(uses -> uses.defined).orElseGet(HashMap::new);
    }

    /** Whether the name that ends with the token at this offset of the text is that of a stored macro or type. */
    public boolean isStoredAt(int offset) {
        return offsets.contains(offset);
    }

    /** A text that outlives its connection cannot mean the connection's macros, and has the names written in full. */
    public void defineFor(Span text, boolean outlives) {
        var tokens = new Tokens(text);
        boolean isNative = StatementParser.isNative(text);
        for (int i = 0; !tokens.endsAt(i); i++) {
            Optional<Name> name = tokens.get(i).isName() && !(i > 0 && tokens.are(i - 1, "."))
                    ? new TokenCursor(tokens, i).tryName()
                    : Optional.empty();
            if (name.isEmpty()) {
                continue;
            }
            int last = i + 2 * (name.get().parts().size() - 1);
            String before = i == 0 ? "" : tokens.keyword(i - 1);
            boolean isBare = last == i;
            boolean isCall = tokens.are(last + 1, "(") && !BEFORE_A_TABLE.contains(before);
            boolean isType = before.equals("::")
                    || (before.equals("AS") && (!isBare || tokens.are(last + 1, ")") || tokens.are(last + 1, "[")))
                    || (isNative && i > 1 && tokens.get(i - 1).isName());
            String word = Names.fold(name.get().last());
            if ((isCall || isType)
                    && !(isBare
                            && (COMMON_WORDS.contains(word)
                                    || ShortQuery.isCommonCall(word)
                                    || (!outlives && context.analyzer().isDefined(word))))) {
                Token end = tokens.get(last);
                context.scope()
                        .findRoutine(name.get().parts())
                        .filter(routine -> routine.kind() == RoutineKind.MACRO ? isCall : isType)
                        .ifPresent(routine -> {
                            use(routine, name.get().offset());
                            offsets.add(end.offset());
                            if (outlives) {
                                context.text()
                                        .replace(
                                                name.get().offset(), end.end(), Sql.of(" ?", Sql.name(routine.path())));
                            }
                        });
            }
        }
    }

    /** Defines a routine whose definition is this text of the present context. */
    public void define(StoredRoutine routine, Span definition) {
        List<String> key = Names.fold(routine.path());
        defined.put(key, false);
        defineFor(definition, true);
        for (MacroForm form : routine.kind() == RoutineKind.MACRO
                ? MacroForm.allAt(new Tokens(definition), 0)
                : List.<MacroForm>of()) {
            Span body = form.source();
            Sql start = form.isTable() ? Sql.EMPTY : Sql.of("SELECT ");
            Sql query = TableNames.qualify(
                    Sql.of("??", start, context.sql(body)), context.scope().home(), null, context.analyzer());
            context.reads().declareView(query, () -> {});
            context.text()
                    .replace(
                            body.offset(),
                            body.end(),
                            query.slice(start.text().length(), query.text().length()));
        }
        context.analyzer().defineRoutine(routine.kind(), routine.path(), context.sql(definition));
        defined.put(key, true);
    }

    private void use(StoredRoutine routine, int offset) {
        Boolean isDone = defined.get(Names.fold(routine.path()));
        String subject = Names.fold(routine.kind().name()) + " " + TableIdentifier.of(routine.schema(), routine.name());
        if (Boolean.FALSE.equals(isDone)) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, "The " + subject + " would call itself").at(offset);
        }
        if (isDone == null) {
            try {
                // Whoever can write to the catalog chose this text, so it must not go on to another statement.
                List<Span> statements = Script.split(new Span(routine.definition(), 0));
                if (statements.size() != 1) {
                    throw new GrowlerException(SqlState.INVALID_DEFINITION, "its definition is damaged");
                }
                Span definition = statements.get(0);
                Namespace searched =
                        Namespace.of(Stream.of(context.catalog().rootOf(routine.schema()), routine.searched())
                                .flatMap(part -> Stream.of(part.levels()))
                                .toArray(String[]::new));
                context.forText(searched, definition).routines().define(routine, definition);
            } catch (GrowlerException e) {
                throw new GrowlerException(e.state(), "Cannot use the %s: %s".formatted(subject, e.getMessage()), e)
                        .at(offset);
            }
        }
    }

    /** Those that the statement has been found to use. */
    public List<StoredRoutine> used() {
        return defined.keySet().stream()
                .flatMap(path -> new Scope(context.catalog(), Namespaces.MAIN).findRoutine(path).stream())
                .sorted(Comparator.comparing(routine -> routine.path().toString()))
                .toList();
    }
}
