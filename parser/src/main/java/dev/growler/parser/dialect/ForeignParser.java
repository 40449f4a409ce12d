package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * Parses a dialect with Calcite, whose own lexical rules are neither Spark's nor Trino's. So each token is respelled
 * first: comments go, and every word that is not a keyword of the translated subset is quoted.
 */
final class ForeignParser {
    private static final SqlParser.Config CONFIG = SqlParser.config()
            .withUnquotedCasing(Casing.UNCHANGED)
            .withIdentifierMaxLength(Integer.MAX_VALUE)
            .withConformance(SqlConformanceEnum.LENIENT);

    private static final Set<String> KEYWORDS = Set.of("""
            all and as asc between by case cross current desc distinct else end escape except exists false fetch first
            following from full group having in inner intersect is join last left like limit natural next not null
            nulls offset on only or order outer over partition preceding range right row rows select then true
            unbounded union using when where with""".split("\\s"));

    /** Once quoted, these would pass for a name or be reported as mere bad syntax. */
    private static final Set<String> REFUSED_WORDS = Set.of("""
            anti cast extract ilike interval lateral minus pivot recursive regexp rlike semi tablesample try_cast
            unnest unpivot values""".split("\\s"));

    private static final Set<String> SYMBOLS =
            Set.of("(", ")", ",", ".", "*", "+", "-", "=", "<>", "<", "<=", ">", ">=");
    private static final Token NOTHING = new Token(Kind.SYMBOL, "", -1);

    private final Dialect dialect;
    private final List<Token> tokens = new ArrayList<>();

    private ForeignParser(Dialect dialect, String sql) {
        this.dialect = dialect;
        for (Token token : Lexer.allTokens(new Span(sql, 0))) {
            if (token.kind() == Kind.COMMENT) {
                checkComment(token.text());
            } else {
                tokens.add(token);
            }
        }
    }

    static SqlNode parse(Dialect dialect, String sql) {
        return new ForeignParser(dialect, sql).parse();
    }

    private SqlNode parse() {
        if (tokens.isEmpty()) {
            throw uses("an empty query");
        }
        var text = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            text.append(respell(i)).append('\n');
        }
        try {
            return SqlParser.create(text.toString(), CONFIG).parseQuery();
        } catch (SqlParseException e) {
            throw uses("the syntax near \"" + around(e.getPos(), text.toString()) + "\"");
        }
    }

    /** The line of the failure and its neighbours, each of which is a token. */
    private static String around(SqlParserPos position, String text) {
        int line = position == null ? 0 : position.getLineNum();
        List<String> near = text.lines().skip(Math.max(0, line - 2)).limit(3).toList();
        return String.join(" ", near).replace("\"", "");
    }

    /** Trino's comments do not nest, and Spark's go on after a backslash at the end of the line. */
    private static void checkComment(String comment) {
        if (comment.startsWith("/*") ? comment.indexOf("/*", 2) >= 0 : comment.endsWith("\\")) {
            throw uses("a nested or continued comment");
        }
    }

    private String respell(int index) {
        Token token = at(index);
        return switch (token.kind()) {
            case WORD -> word(token, at(index - 1), at(index + 1));
            case QUOTED_NAME -> quoted(token);
            case STRING -> string(token, at(index + 1));
            case NUMBER -> number(token, at(index + 1));
            case SYMBOL -> symbol(token.text());
            case PARAMETER -> throw uses("the parameter " + token.text());
            case COMMENT, UNTERMINATED -> throw uses("an unclosed quote or comment");
        };
    }

    private static String word(Token token, Token previous, Token next) {
        String word = Names.fold(token.text());
        if (previous.is(".") || next.is(".")) {
            return Sql.name(token.text()).text();
        }
        if (KEYWORDS.contains(word) || (word.equals("filter") && previous.is(")") && next.is("("))) {
            return token.text();
        }
        if (REFUSED_WORDS.contains(word)) {
            throw uses(word.toUpperCase(Locale.ROOT));
        }
        if (next.kind() != Kind.STRING) {
            return Sql.name(token.text()).text();
        }
        if (word.equals("date") || word.equals("decimal")) {
            return token.text();
        }
        throw uses("the literal " + token.text() + " " + next.text());
    }

    private String quoted(Token token) {
        boolean backquoted = token.text().startsWith("`");
        if (dialect == Dialect.SPARK && !backquoted) {
            return string(token, NOTHING);
        }
        if ((dialect == Dialect.TRINO && backquoted)
                || token.value().isEmpty()
                || token.value().contains("\0")) {
            throw uses("the name " + token.text());
        }
        return Sql.name(token.value()).text();
    }

    private String string(Token token, Token next) {
        String text = token.text();
        char quote = text.charAt(0);
        if ((quote != '\'' && quote != '"') || text.contains("\0") || next.kind() == Kind.STRING) {
            throw uses("the literal " + text);
        }
        // What a doubled quote means depends on Spark's version, and what a backslash means on its settings.
        if (dialect == Dialect.SPARK && (text.contains("\\") || token.value().indexOf(quote) >= 0)) {
            throw uses("an escape in the string " + text);
        }
        return Sql.string(token.value()).text();
    }

    /** Calcite would read {@code 1L} as 1 with the alias L. */
    private static String number(Token token, Token next) {
        String suffix = next.kind() == Kind.WORD && next.offset() == token.end() ? next.text() : "";
        if (!suffix.isEmpty() || token.text().contains("_")) {
            throw uses("the literal " + token.text() + suffix);
        }
        return token.text();
    }

    private static String symbol(String symbol) {
        return switch (symbol) {
            case "==" -> "=";
            case "!=" -> "<>";
            case "<=>" -> "IS NOT DISTINCT FROM";
            case "[" -> throw uses("a subscript or an array");
            default -> {
                if (!SYMBOLS.contains(symbol)) {
                    throw uses("the operator " + symbol);
                }
                yield symbol;
            }
        };
    }

    private Token at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
    }
}
