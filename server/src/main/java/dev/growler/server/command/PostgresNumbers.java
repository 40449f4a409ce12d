package dev.growler.server.command;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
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
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives two names of types PostgreSQL's meanings. Its FLOAT has eight bytes and not four, and its bare NUMERIC has all digits and not three. */
public final class PostgresNumbers {
    static final Pattern MENTION = Pattern.compile("(?i)float|numeric|dec");

    private static final Set<String> DECIMALS = Set.of("NUMERIC", "DECIMAL", "DEC");
    private static final Pattern NUMBER =
            Pattern.compile("\\s*[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?\\d\\d?)?\\s*");

    /** No decimal type holds every number. This makes an integer a decimal, and leaves any other number as it is. */
    private static final Sql TIMES_ONE = Sql.of(".multiply(1::DECIMAL(1, 0))");

    private static final Pattern NO_NUMBER = Pattern.compile("'multiply\\((\\w+), DECIMAL\\(1,0\\)\\)'");

    private final Tokens tokens;
    private final UserText text;

    private PostgresNumbers(Tokens tokens, UserText text) {
        this.tokens = tokens;
        this.text = text;
    }

    static void respell(Span statement, Tokens tokens, UserText text) {
        var numbers = new PostgresNumbers(tokens, text);
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (tokens.are(i, "::")) {
                numbers.postfixCast(i);
            } else if (tokens.are(i, "CAST", "(") || tokens.are(i, "TRY_CAST", "(")) {
                numbers.cast(i);
            }
        }
        definition(statement, tokens).flatMap(PostgresNumbers::declaredTypes).forEach(numbers::column);
    }

    /** The failure in terms of the cast that the client wrote, if it comes from one. */
    public static GrowlerException explain(GrowlerException failure) {
        Matcher call = NO_NUMBER.matcher(String.valueOf(failure.getMessage()));
        return call.find()
                ? new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot cast %s to NUMERIC without its digits. Write them, as in NUMERIC(18, 4)"
                                .formatted(call.group(1)),
                        failure)
                : failure;
    }

    private void postfixCast(int at) {
        int type = PostgresSpellings.type(tokens, at + 1);
        if (!isBareDecimal(type)) {
            widenFloat(type);
        } else if (isValue(at - 1) && !tokens.are(Math.max(0, at - 2), "INTERVAL")) {
            replace(at - 1, type, value(tokens.get(at - 1)));
        } else {
            replace(at, type, TIMES_ONE);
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
            replace(at, at, Sql.of(" "));
            replace(as, type + 1, Sql.of(")?", TIMES_ONE));
        }
    }

    private boolean isBareDecimal(int type) {
        if (!DECIMALS.contains(tokens.keyword(type)) || tokens.are(type + 1, "(")) {
            return false;
        } else if (tokens.are(type + 1, "[")) {
            throw needsDigits(tokens.get(type).offset());
        }
        return true;
    }

    private boolean isValue(int at) {
        Token token = tokens.get(at);
        return token.kind() == Token.Kind.PARAMETER
                || (token.kind() != Token.Kind.QUOTED_NAME
                        && NUMBER.matcher(token.value()).matches());
    }

    /** A plus sign has a parameter read as a number, with its own digits. */
    private static Sql value(Token token) {
        return token.kind() == Token.Kind.PARAMETER
                ? Sql.of("(+ ?)", Sql.printed(token.text()))
                : Sql.of("(?)?", Sql.printed(new BigDecimal(token.value().strip()).toPlainString()), TIMES_ONE);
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
        boolean isTemporary = tokens.are(0, "CREATE", "TEMP", "TABLE") || tokens.are(0, "CREATE", "TEMPORARY", "TABLE");
        if (!isTemporary && !tokens.are(0, "CREATE") && !tokens.are(0, "ALTER")) {
            return Stream.empty();
        }
        Token word = tokens.get(1);
        String lasting = isTemporary
                ? statement
                        .text()
                        .replaceFirst(word.text(), " ".repeat(word.text().length()))
                : statement.text();
        try {
            return Stream.of(StatementParser.parse(new Span(lasting, statement.offset())));
        } catch (GrowlerException e) {
            // Running it tells what is wrong, in its turn.
            return Stream.empty();
        }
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
