package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Analyzer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A statement's parameters and variables. Both become constants for DuckDB, so that they prune as literals do. */
public final class Placeholders {
    private final Map<Token, Integer> parameters = new LinkedHashMap<>();
    private final List<Token> variables = new ArrayList<>();
    private int count;

    public Placeholders(Span statement) {
        if (statement.text().indexOf('?') < 0 && statement.text().indexOf('$') < 0) {
            return;
        }
        for (Token token : Lexer.tokens(statement)) {
            if (token.kind() == Token.Kind.PARAMETER) {
                add(token);
            }
        }
    }

    /** The highest parameter number. */
    public int count() {
        return count;
    }

    /** The folded names of its variables, or of its named parameters. */
    public Set<String> names() {
        return variables.stream().map(token -> Names.fold(token.value())).collect(Collectors.toSet());
    }

    /** Where the parameters with these numbers stand. */
    public List<Integer> offsetsOf(Set<Integer> numbers) {
        return parameters.entrySet().stream()
                .filter(entry -> numbers.contains(entry.getValue()))
                .map(entry -> entry.getKey().offset())
                .toList();
    }

    void bindParameters(List<Sql> values, UserText text) {
        parameters.forEach((token, number) -> {
            if (number > values.size()) {
                throw new GrowlerException(SqlState.WRONG_PARAMETERS, "Parameter " + number + " has no value")
                        .at(token.offset());
            }
            text.replace(token.offset(), token.end(), Sql.of(" ? ", values.get(number - 1)));
        });
    }

    void bindVariables(Map<String, Sql> parameters, Analyzer analyzer, UserText text) {
        for (Token token : variables) {
            Sql given = parameters.get(Names.fold(token.value()));
            if (given != null) {
                text.replace(token.offset(), token.end(), Sql.of(" ? ", given));
                continue;
            }
            Sql name = Sql.string(token.value());
            if (analyzer.evaluate(Sql.of("SELECT 1 FROM duckdb_variables() WHERE lower(name) = lower(?)", name))
                    .isEmpty()) {
                throw new GrowlerException(
                                SqlState.UNKNOWN_VARIABLE,
                                "The variable %s is not set: give --var %s=value, or use SET VARIABLE"
                                        .formatted(token.text(), token.value()))
                        .at(token.offset());
            }
            text.replace(token.offset(), token.end(), Sql.of("(getvariable(?))", name));
        }
    }

    private void add(Token token) {
        String label = token.value();
        if (!label.chars().allMatch(c -> c >= '0' && c <= '9')) {
            variables.add(token);
            return;
        }
        if (!label.isEmpty() && !label.matches("[1-9]\\d{0,5}")) {
            throw new GrowlerException(SqlState.SYNTAX_ERROR, "Parameters are numbered from 1 to 999999")
                    .at(token.offset());
        }
        int number = label.isEmpty() ? count + 1 : Integer.parseInt(label);
        parameters.put(token, number);
        count = Math.max(count, number);
    }
}
