package dev.growler.planner.read;

import dev.growler.common.ClockWords;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.parser.syntax.TablePlaces;
import dev.growler.planner.filter.Volatility;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a statement's tokens suggest that it reads. This is only a head start: DuckDB's binder has the last word.
 *
 * @param tables the names in places where a table may stand
 * @param files the scans of plain files
 * @param calls the calls of other table functions and of table macros
 * @param mayRead whether there is any place for a table at all
 * @param inspects whether it asks DuckDB's catalog what tables there are
 * @param generates whether it calls one of {@link Volatility#GENERATORS}
 * @param equates whether it may test two values for equality of which neither is a plain constant, so that a text may become a time
 * @param isRisky whether its plan must be checked even if it reads no table: some plans with VARIANT or an array of fixed size would end
 *     the process, and some would misread {@link ClockWords}
 */
public record TableNameHints(
        List<Name> tables,
        List<Span> files,
        List<Span> calls,
        boolean mayRead,
        boolean inspects,
        boolean generates,
        boolean equates,
        boolean isRisky) {
    /** The statements that name a table, or call a table function, right after their first word. */
    private static final Set<String> COMMANDS = Set.of("copy", "call", "pragma");

    private static final Pattern FILE_READER =
            Pattern.compile("read_(csv|json|ndjson|parquet|text|blob)\\w*|parquet_scan|glob");
    private static final Pattern FILE_OPENER = Pattern.compile(
            "read_(single_)?(csv|json|ndjson|parquet|text|blob)\\w*|sniff_csv|parquet_(scan|schema|bloom_probe|\\w*metadata)");
    private static final Pattern CATALOG_VIEW = Pattern.compile(
            "information_schema|pg_(catalog|class|attribute|namespace|tables)|duckdb_(tables|columns|schemas|constraints)|sqlite_master|(pragma_)?table_info|show_tables\\w*");

    /** Whether a table function takes paths as its first argument, and opens them. */
    public static boolean opensFiles(String function) {
        return FILE_OPENER.matcher(function).matches();
    }

    public static TableNameHints of(Sql statement) {
        var tokens = new Tokens(new Span(statement.text(), 0));
        var tables = new ArrayList<Name>();
        var files = new ArrayList<Span>();
        var calls = new ArrayList<Span>();
        BitSet places = TablePlaces.in(tokens, false);
        boolean inspects = false;
        boolean generates = false;
        boolean equates = false;
        boolean isRisky = false;
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token token = tokens.get(i);
            String word = token.isName() ? Names.fold(token.value()) : "";
            inspects |= token.isName() && CATALOG_VIEW.matcher(word).matches();
            generates |= Volatility.GENERATORS.contains(word) && tokens.are(i + 1, "(");
            equates |= equatesAt(tokens, i)
                    && (files.isEmpty() || files.get(files.size() - 1).end() <= token.offset());
            isRisky |= word.contains("variant")
                    || (token.kind() == Token.Kind.STRING && ClockWords.mayComeOf(token.value()))
                    || word.equals("getvariable")
                    || word.equals("array_value")
                    || ((token.is("::") || token.is("AS")) && tokens.are(i + 2, "[") && !tokens.are(i + 3, "]"));
            boolean expected = places.get(i);
            if (expected && token.kind() == Token.Kind.STRING) {
                files.add(tokens.span(i, i + 1));
            } else if (expected
                    && tokens.are(i + 1, "(")
                    && FILE_READER.matcher(word).matches()) {
                files.add(tokens.span(i, tokens.after(i + 1)));
            } else if (expected && token.isName()) {
                Name name = nameAt(tokens, i);
                tables.add(name);
                int next = i + 2 * name.parts().size() - 1;
                if (tokens.are(next, "(") && !QueryStart.startAt(tokens, i) && !token.is("LATERAL")) {
                    calls.add(tokens.span(next - 1, tokens.after(next)));
                }
            }
            if (token.kind() == Token.Kind.WORD && COMMANDS.contains(word)) {
                places.set(i + 1);
            }
        }
        return new TableNameHints(tables, files, calls, !places.isEmpty(), inspects, generates, equates, isRisky);
    }

    private static boolean equatesAt(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case "=", "==", "<>", "!=" -> !isLoneConstant(tokens, index + 1);
            case "IN" ->
                !tokens.are(index + 1, "(")
                        || !IntStream.range(index + 2, tokens.after(index + 1) - 1)
                                .allMatch(item -> tokens.are(item, ",") || isLoneConstant(tokens, item));
            case "CASE" -> !tokens.are(index + 1, "WHEN");
            case "DISTINCT" -> tokens.are(index + 1, "FROM");
            case "USING", "NATURAL", "NULLIF" -> true;
            default -> false;
        };
    }

    private static boolean isLoneConstant(Tokens tokens, int index) {
        boolean isLast = tokens.endsAt(index + 1)
                || tokens.get(index + 1).isName()
                || tokens.are(index + 1, ")")
                || tokens.are(index + 1, ",");
        Token.Kind kind = tokens.get(index).kind();
        return isLast && (kind == Token.Kind.NUMBER || kind == Token.Kind.STRING);
    }

    private static Name nameAt(Tokens tokens, int start) {
        var parts = new ArrayList<>(List.of(tokens.get(start).value()));
        for (int i = start + 1; tokens.are(i, ".") && tokens.get(i + 1).isName(); i += 2) {
            parts.add(tokens.get(i + 1).value());
        }
        return new Name(parts, tokens.get(start).offset());
    }
}
