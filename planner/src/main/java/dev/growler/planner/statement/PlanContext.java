package dev.growler.planner.context;

import dev.growler.catalog.CatalogView;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Property;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.Reads;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that one statement is planned with. */
public final class PlanContext {
    private final Scope scope;
    private final Settings settings;
    private final Probe probe;
    private final Span statement;
    private final UserText text = new UserText();
    private final Reads reads;

    public PlanContext(CatalogView catalog, Settings settings, Probe probe, Span statement, List<Sql> parameters) {
        this.scope = new Scope(catalog, settings.schema());
        this.settings = settings;
        this.probe = probe;
        this.statement = statement;
        this.reads = new Reads(scope, probe, settings.pruning());
        new Placeholders(statement).bind(parameters, probe, text);
    }

    public Scope scope() {
        return scope;
    }

    public CatalogView catalog() {
        return scope.catalog();
    }

    public Settings settings() {
        return settings;
    }

    public Probe probe() {
        return probe;
    }

    public Span statement() {
        return statement;
    }

    public UserText text() {
        return text;
    }

    public Reads reads() {
        return reads;
    }

    public Sql sql(Span span) {
        return text.sql(span);
    }

    /** The query, under the statement's leading WITH clause if it has one. */
    public Sql with(Optional<Span> with, Sql query) {
        return with.map(clause -> Sql.of("? SELECT * FROM (?)", sql(clause), query))
                .orElse(query);
    }

    /** The value of a constant expression, as text. */
    public String constant(Span expression) {
        List<Token> tokens = Lexer.tokens(expression);
        if (tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.STRING) {
            return tokens.get(0).value();
        }
        String value = evaluate(Sql.of("CAST((?) AS VARCHAR)", sql(expression)));
        if (value == null) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "This value cannot be NULL").at(expression.offset());
        }
        return value;
    }

    /** The value of an expression, which may have subqueries, as text. */
    public @Nullable String evaluate(Sql expression) {
        Read read = reads.plan(Sql.of("SELECT ?", expression));
        Sql query = read.query();
        if (!read.views().isEmpty()) {
            String table = RowAddress.HIDDEN + "_value";
            probe.stage(table, read);
            query = Sql.of("FROM ?", Sql.name(table));
        }
        List<List<@Nullable String>> rows = probe.evaluate(query);
        if (rows.size() != 1) {
            throw new GrowlerException(SqlState.CARDINALITY_VIOLATION, "Expected one value, but got " + rows.size());
        }
        return rows.get(0).get(0);
    }

    public Map<String, String> constants(List<Property> properties) {
        var values = new LinkedHashMap<String, String>();
        for (Property property : properties) {
            if (values.put(property.key().text(), constant(property.value())) != null) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "The property " + property.key().text() + " is given twice")
                        .at(property.key().offset());
            }
        }
        return values;
    }
}
