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
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives two names of types PostgreSQL's meanings. Its FLOAT has eight bytes and not four, and its bare NUMERIC has all digits and not three. */
public final class PostgresNumbers {
    static final Pattern MENTION = Pattern.compile("(?i)float|numeric|dec");

    private static final Set<String> DECIMALS = Set.of("NUMERIC", "DECIMAL", "DEC");
    private static final Pattern NUMBER =
            Pattern.compile("\\s*[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?\\d\\d?)?\\s*");

    private static final Set<String> FLOATS = Set.of("FLOAT", "FLOAT4", "FLOAT8", "REAL", "DOUBLE", "PRECISION");
    private static final Set<String> INTEGERS = Set.of("INT", "INT2", "INT4", "INT8", "SMALLINT", "INTEGER", "BIGINT");

    /** No decimal type holds every number. To multiply by this makes an integer a decimal, and leaves any other number as it is. */
    private static final Sql ONE = Sql.of("1::DECIMAL(1, 0)");

    private static final Pattern NO_NUMBER = Pattern.compile("'multiply\\((\\w+), DECIMAL\\(1,0\\)\\)'");

    private final Tokens tokens;
    private final UserText text;

    /** Whether the statement's types must also hold values that come later, which would be rounded to them. */
    private final boolean fixesTypes;

    private PostgresNumbers(Tokens tokens, UserText text, boolean makesTable) {
        this.tokens = tokens;
        this.text = text;
        this.fixesTypes =
                makesTable || IntStream.range(0, tokens.end()).anyMatch(i -> tokens.are(i, "WITH", "RECURSIVE"));
    }

    static void respell(Span statement, Tokens tokens, UserText text) {
        var numbers = new PostgresNumbers(tokens, text, tableWord(tokens).isPresent());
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
        int name = nameBefore(at);
        if (!isBareDecimal(type)) {
            widenFloat(type);
        } else if (isValue(at - 1) && !tokens.are(Math.max(0, at - 2), "INTERVAL")) {
            replace(at - 1, type, value(tokens.get(at - 1)));
        } else if (name > 0 && (tokens.are(name - 1, "::") || tokens.are(name - 1, "DOUBLE", "PRECISION"))) {
            replace(at, type, afterCastTo(at - 1));
        } else if (name > 0 && name < at && !tokens.are(name - 1, ".") && !tokens.are(name, "END")) {
            replace(name, type, timesOne(Sql.printed(tokens.span(name, at).text())));
        } else {
            replace(at, type, Sql.of(".multiply(?)", ONE));
        }
    }

    /** Where the name with all its parts starts that ends before this token. It is the token itself if there is none. */
    private int nameBefore(int at) {
        int start = at > 0 && tokens.get(at - 1).isName() ? at - 1 : at;
        while (start < at
                && start > 1
                && tokens.are(start - 1, ".")
                && tokens.get(start - 2).isName()) {
            start -= 2;
        }
        return start;
    }

    private Sql afterCastTo(int type) {
        if (INTEGERS.contains(tokens.keyword(type))) {
            return Sql.of("::DECIMAL(19, 0)");
        } else if (FLOATS.contains(tokens.keyword(type)) || DECIMALS.contains(tokens.keyword(type))) {
            return Sql.of(" ");
        }
        throw needsDigits(tokens.get(type).end());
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
            replace(at, at, Sql.of(" multiply"));
            replace(as, type + 1, Sql.of(", ?)", ONE));
        }
    }

    /** As in {@code NUMERIC '1.5'}. */
    private void typedConstant(int type) {
        if (isBareDecimal(type)) {
            replace(type, type + 1, value(tokens.get(type + 1)));
        } else {
            widenFloat(type);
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
        Token token = tokens.get(at);
        return token.kind() == Token.Kind.PARAMETER
                || token.kind() == Token.Kind.STRING
                || token.is("NULL")
                || (!token.isName()
                        && NUMBER.matcher(token.value().replace("_", "")).matches());
    }

    /** A plus sign has a parameter read as a number, with its own digits. */
    private static Sql value(Token token) {
        String number = token.value().replace("_", "");
        if (token.kind() == Token.Kind.PARAMETER) {
            return Sql.of("(+ ?)", Sql.printed(token.text()));
        } else if (token.is("NULL")) {
            return Sql.of(" NULL::DECIMAL(1, 0)");
        } else if (!NUMBER.matcher(number).matches()) {
            throw needsDigits(token.offset());
        }
        return timesOne(Sql.printed(new BigDecimal(number.strip()).toPlainString()));
    }

    private static Sql timesOne(Sql number) {
        return Sql.of(" multiply(?, ?)", number, ONE);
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
