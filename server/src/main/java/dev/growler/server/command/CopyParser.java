package dev.growler.server.command;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import dev.growler.executor.Session;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.server.copy.CopyFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses a COPY whose rows come from the client or go to it. It takes PostgreSQL's options, in brackets or in their older form. */
record CopyParser(Prepared statement, TokenCursor cursor) {
    /** Empty for any other COPY, which is the engine's. */
    Optional<ClientCommand> command() {
        Tokens tokens = cursor.tokens();
        int direction = 1;
        while (!tokens.endsAt(direction) && !tokens.are(direction, "FROM") && !tokens.are(direction, "TO")) {
            direction = tokens.after(direction);
        }
        if (!tokens.are(direction, "FROM", "STDIN") && !tokens.are(direction, "TO", "STDOUT")) {
            return Optional.empty();
        }
        cursor.next();
        if (cursor.at("INTO")) {
            return Optional.of(new ClientCommand.Load(statement));
        } else if (cursor.accept("(")) {
            Span query = cursor.spanTo(tokens.after(1) - 1, "a query");
            Stream.of(")", "TO", "STDOUT").forEach(cursor::expect);
            return Optional.of(copyOut(query));
        }
        Sql table = Sql.name(cursor.name("a table name").parts());
        List<String> columns = cursor.at("(") ? names() : List.of();
        if (cursor.accept("FROM", "STDIN")) {
            return Optional.of(new ClientCommand.CopyIn(table, columns, CopyFormat.of(options(), true)));
        }
        Stream.of("TO", "STDOUT").forEach(cursor::expect);
        return Optional.of(copyOut(new Span(
                CopyFormat.select(table, columns).text(), statement.text().end())));
    }

    private ClientCommand copyOut(Span query) {
        List<Prepared> inner = Session.prepare(query);
        if (inner.size() != 1 || inner.get(0).yields() == Prepared.Yields.NO_ROWS) {
            throw SyntaxErrors.notSupported("COPY of a statement without rows", "", query.offset());
        }
        return new ClientCommand.CopyOut(inner.get(0), CopyFormat.of(options(), false));
    }

    /** The values of each option, by its folded name. */
    private Map<String, List<String>> options() {
        var options = new LinkedHashMap<String, List<String>>();
        cursor.accept("WITH");
        if (cursor.accept("(")) {
            do {
                add(
                        options,
                        word(),
                        cursor.at(",") || cursor.at(")") ? List.of() : cursor.at("(") ? names() : List.of(value()));
            } while (cursor.accept(","));
            cursor.expect(")");
        } else {
            while (!cursor.atEnd()) {
                olderOption(options);
            }
        }
        if (!cursor.atEnd()) {
            throw cursor.expected("the end of the statement");
        }
        return options;
    }

    private void olderOption(Map<String, List<String>> options) {
        String word = word();
        switch (word) {
            case "csv", "binary" -> add(options, "format", List.of(word));
            case "header" -> add(options, word, List.of());
            case "force" -> {
                String what = cursor.accept("NOT", "NULL") ? "not_null" : word();
                add(options, "force_" + what, cursor.accept("*") ? List.of("*") : bareNames());
            }
            default -> {
                cursor.accept("AS");
                add(options, word, List.of(value()));
            }
        }
    }

    private void add(Map<String, List<String>> options, String name, List<String> values) {
        if (options.put(name, values) != null) {
            throw new GrowlerException(SqlState.SYNTAX_ERROR, "The option %s is given twice".formatted(name));
        }
    }

    private String word() {
        return Names.fold(cursor.label("an option").text());
    }

    private String value() {
        if (cursor.atEnd()) {
            throw cursor.expected("a value");
        }
        return cursor.next().value();
    }

    private List<String> names() {
        cursor.expect("(");
        List<String> names = bareNames();
        cursor.expect(")");
        return names;
    }

    private List<String> bareNames() {
        var names = new ArrayList<String>();
        do {
            names.add(cursor.label("a column name").text());
        } while (cursor.accept(","));
        return names;
    }
}
