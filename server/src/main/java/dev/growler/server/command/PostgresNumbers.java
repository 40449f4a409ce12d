package dev.growler.server.command;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.NumericCasts;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.Compound;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.statement.UserText;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives two names of types PostgreSQL's meanings. Its FLOAT has eight bytes and not four, and its bare NUMERIC has all digits and not three. */
final class PostgresNumbers {
    static final Pattern MENTION = Pattern.compile("(?i)float|numeric|dec");

    private static final Set<String> DECIMALS = Set.of("NUMERIC", "DECIMAL", "DEC");
    private static final Pattern NUMBER =
            Pattern.compile("\\s*[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?\\d\\d?)?\\s*");

    private static final Sql ANY_NUMERIC = Sql.printed(" " + NumericCasts.TYPE);

    private final Tokens tokens;
    private final UserText text;

    /** Whether the statement's types must also hold values that come later, which would be rounded to them. */
    private final boolean fixesTypes;

    private PostgresNumbers(Tokens tokens, UserText text) {
        this.tokens = tokens;
        this.text = text;
        this.fixesTypes = tableWord(tokens).isPresent()
                || IntStream.range(0, tokens.end()).anyMatch(i -> tokens.are(i, "WITH", "RECURSIVE"));
    }

    static void respell(Span statement, Tokens tokens, UserText text) {
        var numbers = new PostgresNumbers(tokens, text);
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (tokens.are(i, "::")) {
                numbers.postfixCast(i);
            } else if (tokens.are(i, "CAST", "(") || tokens.are(i, "TRY_CAST", "(")) {
                numbers.cast(i);
            } else if (tokens.get(i + 1).kind() == Token.Kind.STRING) {
                numbers.typedConstant(i);
            }
        }
        definition(statement, tokens).flatMap(PostgresNumbers::declaredTypes).forEach(numbers::column);
    }

    private void postfixCast(int at) {
        int type = PostgresSpellings.type(tokens, at + 1);
        if (!isBareDecimal(type)) {
            widenFloat(type);
        } else if (isValue(at - 1) && !tokens.are(Math.max(0, at - 2), "INTERVAL")) {
            replace(at - 1, type, value(tokens.get(at - 1)));
        } else {
            replace(at + 1, type, ANY_NUMERIC);
        }
    }

    private void cast(int at) {
        int type = tokens.after(at + 1) - 2;
        int as = tokens.are(type - 1, ".") ? type - 3 : type - 1;
        if (as <= at || !tokens.are(as, "AS")) {
            return;
        } else if (!isBareDecimal(type)) {
            widenFloat(type);
        } else if (as == at + 3 && isValue(at + 2)) {
            replace(at, type + 1, value(tokens.get(at + 2)));
        } else {
            replace(as + 1, type, ANY_NUMERIC);
        }
    }

    /** As in {@code NUMERIC '1.5'}. */
    private void typedConstant(int type) {
        if (!isBareDecimal(type)) {
            widenFloat(type);
        } else if (isValue(type + 1)) {
            replace(type, type + 1, value(tokens.get(type + 1)));
        } else {
            throw needsDigits(tokens.get(type).offset());
        }
    }

    private boolean isBareDecimal(int type) {
        Token word = tokens.get(type);
        if (!word.isName() || !DECIMALS.contains(word.value().toUpperCase(Locale.ROOT)) || tokens.are(type + 1, "(")) {
            return false;
        } else if (fixesTypes || tokens.are(type + 1, "[")) {
            throw needsDigits(word.offset());
        }
        return true;
    }

    private boolean isValue(int at) {
        return tokens.get(at).kind() == Token.Kind.PARAMETER
                || (!tokens.get(at).isName()
                        && NUMBER.matcher(tokens.get(at).value()).matches());
    }

    /** A value with its own digits. A plus sign has a parameter read as such a number. */
    private static Sql value(Token token) {
        return Sql.of(
                " CAST(? AS ?)",
                token.kind() == Token.Kind.PARAMETER
                        ? Sql.of("+ ?", Sql.printed(token.text()))
                        : Sql.printed(new BigDecimal(token.value().strip()).toPlainString()),
                ANY_NUMERIC);
    }

    private void widenFloat(int type) {
        if (tokens.are(type, "FLOAT") && !tokens.are(type + 1, "(")) {
            replace(type, type, Sql.of("FLOAT8"));
        }
    }

    private void replace(int first, int last, Sql sql) {
        text.replace(tokens.get(first).offset(), tokens.get(last).end(), sql);
    }

    private void column(TypeName type) {
        if (type instanceof TypeName.ListOf list) {
            column(list.element());
        } else if (type instanceof TypeName.MapOf map) {
            column(map.key());
            column(map.value());
        } else if (type instanceof TypeName.StructOf struct) {
            struct.fields().forEach(field -> column(field.type()));
        } else if (type instanceof TypeName.Simple simple && simple.arguments().isEmpty()) {
            if (DECIMALS.contains(simple.name())) {
                throw needsDigits(type.offset());
            } else if (simple.name().equals("FLOAT")) {
                text.replace(type.offset(), type.offset() + simple.name().length(), Sql.of("FLOAT8"));
            }
        }
    }

    /** A temporary table is DuckDB's, but declares its columns as ours do. */
    private static Stream<Statement> definition(Span statement, Tokens tokens) {
        if (!tokens.are(0, "CREATE") && !tokens.are(0, "ALTER")) {
            return Stream.empty();
        }
        var lasting = new StringBuilder(statement.text());
        tableWord(tokens).stream()
                .mapToObj(table -> tokens.get(table - 1))
                .filter(word -> word.is("TEMP") || word.is("TEMPORARY"))
                .forEach(word -> lasting.replace(
                        word.offset() - statement.offset(),
                        word.end() - statement.offset(),
                        " ".repeat(word.text().length())));
        try {
            return Stream.of(StatementParser.parse(new Span(lasting.toString(), statement.offset())));
        } catch (GrowlerException e) {
            // Running it tells what is wrong, in its turn.
            return Stream.empty();
        }
    }

    /** The index of TABLE, if the statement creates one. */
    private static OptionalInt tableWord(Tokens tokens) {
        int kind = tokens.are(1, "OR", "REPLACE") ? 3 : 1;
        return IntStream.of(kind, kind + 1)
                .filter(i -> tokens.are(0, "CREATE") && tokens.are(i, "TABLE"))
                .findFirst();
    }

    private static Stream<TypeName> declaredTypes(Statement statement) {
        if (statement instanceof Compound compound) {
            return compound.steps().stream().flatMap(PostgresNumbers::declaredTypes);
        } else if (statement instanceof CreateTable create) {
            return create.columns().stream().map(ColumnDefinition::type);
        } else if (statement instanceof AlterTable alter && alter.action() instanceof AlterTable.AddColumns add) {
            return add.columns().stream().map(column -> column.definition().type());
        }
        return statement instanceof AlterTable alter
                        && alter.action() instanceof AlterTable.AlterColumn column
                        && column.change() instanceof AlterTable.SetType change
                ? Stream.of(change.type())
                : Stream.empty();
    }

    private static GrowlerException needsDigits(int offset) {
        return new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "No type here holds every NUMERIC. Give its digits, at most 38, as in NUMERIC(18, 4)")
                .at(offset);
    }
}
