package dev.growler.shell.interactive;

import dev.growler.common.Names;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.shell.io.DisplayText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jline.reader.Candidate;

/** Offers what can stand at the cursor: tables after FROM and its kin, and elsewhere the columns of the statement's tables. */
record SqlCompleter(NameLookup lookup) {
    private static final Set<String> BEFORE_TABLE = Set.of(
            "FROM",
            "JOIN",
            "INTO",
            "UPDATE",
            "TABLE",
            "VIEW",
            "USING",
            "DESCRIBE",
            "SUMMARIZE",
            "OPTIMIZE",
            "VACUUM",
            "TRUNCATE",
            "OVERWRITE",
            "PIVOT");

    /** Functions are too many to offer for less. */
    private static final int FUNCTION_PREFIX = 3;

    /** The word is the part of the entry from its start to the cursor. */
    List<Candidate> candidates(String entry, int start, String word) throws SQLException {
        int statement = Lexer.tokens(new Span(entry.substring(0, start), 0)).stream()
                .filter(token -> token.is(";"))
                .mapToInt(Token::end)
                .max()
                .orElse(0);
        var before = new Tokens(new Span(entry.substring(statement, start), 0));
        int end = before.end();
        var qualifier = new ArrayList<String>();
        for (; end >= 2 && before.are(end - 1, ".") && before.get(end - 2).isName(); end -= 2) {
            qualifier.add(0, before.get(end - 2).value());
        }
        String previous = end == 0 ? "" : before.keyword(end - 1);
        if (BEFORE_TABLE.contains(previous) || previous.equals("USE")) {
            return names(qualifier, !previous.equals("USE"));
        }
        Map<String, NameLookup.Table> tables = tablesOf(new Tokens(new Span(entry.substring(statement), 0)));
        var candidates = new ArrayList<Candidate>();
        for (Map.Entry<String, NameLookup.Table> table : tables.entrySet()) {
            if (qualifier.isEmpty() || Names.match(qualifier.get(qualifier.size() - 1), table.getKey())) {
                lookup.columns(table.getValue())
                        .forEach(column -> candidates.add(candidate(Keywords.quoted(column), "columns", false)));
            }
        }
        if (!qualifier.isEmpty()) {
            return candidates.isEmpty() ? names(qualifier, true) : candidates;
        }
        if (!word.isEmpty() || candidates.isEmpty()) {
            boolean lower = !word.isEmpty() && word.equals(Names.fold(word));
            Keywords.ALL.forEach(
                    keyword -> candidates.add(candidate(lower ? Names.fold(keyword) : keyword, "keywords", true)));
        }
        if (word.length() >= FUNCTION_PREFIX && end > 0) {
            lookup.functions(word).forEach(function -> candidates.add(candidate(function + "(", "functions", false)));
        }
        return candidates;
    }

    /** The schemas, and the tables, that lie directly in the qualifier. */
    List<Candidate> names(List<String> qualifier, boolean withTables) throws SQLException {
        var candidates = new ArrayList<Candidate>();
        if (withTables) {
            lookup.tables(qualifier)
                    .forEach(table -> candidates.add(candidate(Keywords.quoted(table.name()), "tables", false)));
        }
        String parent = qualifier.stream().map(level -> Names.fold(level) + ".").collect(Collectors.joining());
        lookup.schemas().stream()
                .filter(schema -> Names.fold(schema).startsWith(parent) && schema.indexOf('.', parent.length()) < 0)
                .map(schema -> Keywords.quoted(schema.substring(parent.length())) + (withTables ? "." : ""))
                .forEach(schema -> candidates.add(candidate(schema, "schemas", false)));
        return candidates;
    }

    /** By their aliases, or else their names. */
    private Map<String, NameLookup.Table> tablesOf(Tokens tokens) throws SQLException {
        var tables = new LinkedHashMap<String, NameLookup.Table>();
        boolean inList = false;
        for (int i = 0; !tokens.endsAt(i); i++) {
            boolean leads = BEFORE_TABLE.contains(tokens.keyword(i));
            inList = leads || (inList && (tokens.are(i, "AS") || !Keywords.has(tokens.keyword(i))));
            List<String> name = leads || (inList && tokens.are(i, ",")) ? NameLookup.nameAt(tokens, i + 1) : List.of();
            if (!name.isEmpty()) {
                int next = i + 2 * name.size();
                Token alias = tokens.get(tokens.are(next, "AS") ? next + 1 : next);
                String label =
                        alias.isName() && !Keywords.has(alias.text()) ? alias.value() : name.get(name.size() - 1);
                lookup.table(name).ifPresent(table -> tables.put(label, table));
            }
        }
        return tables;
    }

    static Candidate candidate(String text, String group, boolean spaceAfter) {
        return new Candidate(text, DisplayText.harmless(text), group, null, null, null, spaceAfter);
    }
}
