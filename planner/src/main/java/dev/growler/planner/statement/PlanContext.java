package dev.growler.planner.statement;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.catalog.CatalogView;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateRoutine;
import dev.growler.parser.ast.CreateView;
import dev.growler.parser.ast.DropRoutine;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.ast.Property;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.FileLocator;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.context.PlanServices;
import dev.growler.planner.context.Scope;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.read.Reads;
import dev.growler.planner.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Everything that one statement, or one view within it, is planned with. */
public class PlanContext {
    private final Scope scope;
    private final Settings settings;
    private final PlanServices services;
    private final UserText text;
    private final ViewQueries views;
    private final Reads reads;
    private final RoutineUses routines;
    private final Placeholders placeholders;
    private final List<Binding> bindings;

    private PlanContext(
            CatalogView catalog,
            Settings settings,
            PlanServices services,
            Placeholders placeholders,
            List<Binding> bindings) {
        this.placeholders = placeholders;
        this.bindings = bindings;
        this.scope = new Scope(
                catalog,
                settings.schema(),
                settings.searchPath().subList(1, settings.searchPath().size()));
        this.settings = settings;
        this.services = services;
        this.text = new UserText();
        this.views = new ViewQueries(this);
        this.routines = new RoutineUses(this, Optional.empty());
        this.reads = new Reads(scope, services, settings.pruning(), views::of);
    }

    /** The same context, for a subclass to add to. */
    protected PlanContext(PlanContext same) {
        this(same, same.scope, same.text, same.bindings);
    }

    private PlanContext(PlanContext outer, Scope scope, UserText text, List<Binding> bindings) {
        this.scope = scope;
        this.text = text;
        this.placeholders = outer.placeholders;
        this.bindings = bindings;
        this.settings = outer.settings;
        this.services = outer.services;
        this.views = outer.views;
        this.routines = new RoutineUses(this, Optional.of(outer.routines));
        this.reads = outer.reads;
    }

    /** With an observer, the plan is made only to show it the statement's queries. */
    public static PlanContext of(
            CatalogView catalog,
            Settings settings,
            PlanServices services,
            Statement parsed,
            Span statement,
            List<Binding> bindings,
            Optional<PlanObserver> observer) {
        var context = new PlanContext(catalog, settings, services, new Placeholders(statement), bindings);
        observer.ifPresent(context.reads::observe);
        return context.substitute(parsed, statement);
    }

    /** Replaces the parts of the statement's text that DuckDB would not understand. */
    private PlanContext substitute(Statement parsed, Span statement) {
        placeholders.bindParameters(bindings.get(0).values(), text);
        placeholders.bindVariables(bindings.get(0).named(), analyzer(), text);
        new SpecialTables(this).replaceIn(statement);
        new FileReads(parsed, statement, this).replace();
        Statement inner = parsed instanceof Explain explain ? explain.statement() : parsed;
        if (!(inner instanceof CreateRoutine || inner instanceof DropRoutine)) {
            routines.defineFor(statement, inner instanceof CreateView);
        }
        new MetadataColumnUses(this).replaceIn(inner, statement);
        return this;
    }

    /** The context of a text that is not the user's statement, such as a view's query, whose bare names lie in this schema. */
    public PlanContext forText(Namespace schema, Span query) {
        var context = new PlanContext(this, new Scope(catalog(), schema), new UserText(), List.of());
        new SpecialTables(context).replaceIn(query);
        new FileReads(new Query(query), query, context).replace();
        return context;
    }

    /** A context for a query of our own, which has declared no table yet. */
    public PlanContext afresh() {
        return new PlanContext(catalog(), settings, services, placeholders, bindings);
    }

    public RoutineUses routines() {
        return routines;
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

    public Analyzer analyzer() {
        return services.analyzer();
    }

    public Lookup lookup() {
        return services.lookup();
    }

    public FileLocator files() {
        return services.files();
    }

    /** Adds a notice to the statement's result. */
    void addNotice(String notice) {
        services.notices().accept(notice);
    }

    public UserText text() {
        return text;
    }

    public Reads reads() {
        return reads;
    }

    public ViewQueries views() {
        return views;
    }

    /** Plans a part of the statement once for each of its bindings. The rest of it has the first. */
    public void forEachBinding(Consumer<Binding> part) {
        for (Binding binding : bindings) {
            placeholders.bindParameters(binding.values(), text);
            part.accept(binding);
        }
    }

    /** Whether it stands for several entries of a batch. */
    public boolean isBatch() {
        return bindings.size() > 1 || bindings.get(0).table().isPresent();
    }

    /** The table that holds all the entries of a batch, if one does. */
    public Optional<String> batchTable() {
        return bindings.size() == 1 ? bindings.get(0).table() : Optional.empty();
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
        boolean isLiteral = tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.STRING;
        return isLiteral ? tokens.get(0).value() : constant(expression, value -> Sql.of("CAST(? AS VARCHAR)", value));
    }

    public String constant(NameOrConstant word) {
        return word instanceof NameOrConstant.Bare bare
                ? bare.name().text()
                : constant(((NameOrConstant.Constant) word).expression());
    }

    public String constant(Span expression, UnaryOperator<Sql> conversion) {
        try {
            String value = evaluate(conversion.apply(Sql.of("(?)", sql(expression))));
            if (value == null) {
                throw new GrowlerException(SqlState.INVALID_ARGUMENT, "This value cannot be NULL");
            }
            return value;
        } catch (GrowlerException e) {
            throw e.at(expression.offset());
        }
    }

    /** The items of a constant list as text, or the one value of any other constant. */
    public List<String> constantList(Span expression) {
        List<Token> tokens = Lexer.tokens(expression);
        if (tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.STRING) {
            return List.of(tokens.get(0).value());
        }
        JsonNode value = JsonUtil.parse(
                constant(expression, given -> Sql.of("CAST(to_json(?) AS VARCHAR)", given)), node -> node);
        List<JsonNode> items = value.isArray() ? value.valueStream().toList() : List.of(value);
        if (items.isEmpty() || items.stream().anyMatch(item -> item.isNull() || item.isContainerNode())) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "Expected a text, or a list of at least one")
                    .at(expression.offset());
        }
        return items.stream().map(JsonNode::asText).toList();
    }

    /** The entries of a constant map or struct, as text. One whose value is NULL is left out. */
    public Map<String, String> constantMap(Span expression) {
        JsonNode map = JsonUtil.parse(
                constant(
                        expression,
                        value -> Sql.of("CAST(to_json(CAST(? AS MAP(VARCHAR, VARCHAR))) AS VARCHAR)", value)),
                node -> node);
        return map.properties().stream()
                .filter(entry -> !entry.getValue().isNull())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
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

    /** The value of an expression, which may have subqueries, as text. */
    public @Nullable String evaluate(Sql expression) {
        List<List<@Nullable String>> rows = lookup().rows(reads.planQuestion(Sql.of("SELECT ?", expression)));
        if (rows.size() != 1) {
            throw new GrowlerException(SqlState.CARDINALITY_VIOLATION, "Expected one value, but got " + rows.size());
        }
        return rows.get(0).get(0);
    }
}
