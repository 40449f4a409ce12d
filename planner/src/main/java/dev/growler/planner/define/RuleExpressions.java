package dev.growler.planner.define;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Columns;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.Read;
import dev.growler.planner.read.Relation;
import dev.growler.planner.rules.StoredExpression;
import dev.growler.planner.statement.ColumnReferences;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.PlanOperator;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Checks the expression of a CHECK, a generated column or a default, and puts it into the form in which it is stored. */
record RuleExpressions(String table, Schema schema, PlanContext context) {
    /** What an expression is for. */
    enum Use {
        CHECK("A CHECK"),
        GENERATED("A generated column"),
        DEFAULT("A DEFAULT");

        private final String subject;

        Use(String subject) {
            this.subject = subject;
        }
    }

    /** The cast to the column's type is a part of the computation, so it must be repeatable too. */
    StoredExpression storeGenerated(Span expression, Type type) {
        StoredExpression stored = store(expression, Use.GENERATED);
        checkRepeatable(
                over(DuckTypes.cast(Sql.of("(?)", context.sql(expression)), type), schema), Use.GENERATED, expression);
        return stored;
    }

    StoredExpression store(Span expression, Use use) {
        ConnectionNames.check(expression, use.subject, offset -> false, context.analyzer());
        Sql written = Sql.of("(?)", context.sql(expression));
        ParseTree tree = context.analyzer().parser().parse("SELECT " + written.text());
        if (tree.has(
                ParsedExpression.class,
                part -> part.is(ExpressionKind.SUBQUERY) || part.is(ExpressionKind.STAR) || part.isWindow())) {
            throw refusal(use, "hold a subquery, a star or a window", expression);
        }
        Sql query = over(written, use == Use.DEFAULT ? new Schema() : schema);
        context.analyzer()
                .check(Sql.of(
                        "? WHERE ? IS NULL", over(Sql.number(1), use == Use.DEFAULT ? new Schema() : schema), written));
        // Planning refuses what DuckDB would get wrong.
        context.analyzer().logicalPlan(query);
        // Later writes would run the expression without the added cast.
        if (context.analyzer().hasAddedCasts()) {
            throw refusal(use, "make a time of a text without a cast. Write one, as in name::TIMESTAMP", expression);
        }
        if (use != Use.DEFAULT) {
            checkRepeatable(query, use, expression);
        }
        var stored = new StoredExpression(withFieldIds(expression));
        if (new PlanAnswer(context.analyzer()
                        .boundPlan(Sql.of(
                                "SELECT ?", stored.over(schema, column -> DuckValues.literal(column.type(), null)))))
                .isMistake()) {
            throw refusal(
                    use,
                    "name the whole row, or call a function after a column's dot. Write lower(name), and not name.lower()",
                    expression);
        }
        return stored;
    }

    /** The type that DuckDB gives an expression over the table's columns. */
    TypeName typeOf(Span expression) {
        return StatementParser.parseType(context.analyzer()
                .describe(Read.of(over(Sql.of("(?)", context.sql(expression)), schema)))
                .get(0)
                .type());
    }

    private Sql over(Sql value, Schema columns) {
        return columns.columns().isEmpty()
                ? Sql.of("SELECT ?", value)
                : Sql.of("SELECT ? FROM (?) AS ?", value, Relation.standIn(columns, false, "row"), Sql.name(table));
    }

    /** A row must pass a CHECK, and have its generated values, whoever writes it. Only a CHECK may go by the clock. */
    private void checkRepeatable(Sql query, Use use, Span expression) {
        PlanOperator plan = new PlanAnswer(context.analyzer().boundPlan(query))
                .plan()
                .orElseThrow(() -> refusal(use, "be this expression, as DuckDB gives no plan for it", expression));
        if (plan.calls(Volatility.GENERATORS) || (use == Use.GENERATED && plan.calls(Volatility.STABLE_FUNCTIONS))) {
            throw refusal(
                    use, "call a function such as random() or now(), whose value changes. A DEFAULT can", expression);
        }
        if (use == Use.GENERATED && Volatility.dependsOnZone(plan)) {
            throw refusal(
                    use,
                    "depend on the connection's time zone. Name one, as in (ts AT TIME ZONE 'UTC')::DATE",
                    expression);
        }
    }

    private String withFieldIds(Span expression) {
        var text = new StringBuilder();
        int at = expression.offset();
        for (List<Token> name : ColumnReferences.in(expression, context)) {
            int first = name.size() > 1
                            && Names.match(name.get(0).value(), table)
                            && Columns.find(schema.asStruct(), name.get(1).value())
                                    .isPresent()
                    ? 1
                    : 0;
            Type parent = schema.asStruct();
            Types.NestedField field = null;
            int next = first;
            for (;
                    next < name.size()
                            && parent.isStructType()
                            && Columns.find(
                                            parent.asStructType(),
                                            name.get(next).value())
                                    .isPresent();
                    next++) {
                field = Columns.find(parent.asStructType(), name.get(next).value())
                        .orElseThrow();
                parent = field.type();
            }
            if (field != null) {
                Token last = name.get(next - 1);
                boolean touchesWord = last.end() < expression.end()
                        && Character.isLetter(expression.text().charAt(last.end() - expression.offset()));
                String before = expression.slice(at, name.get(0).offset()).text();
                text.append(before)
                        .append(before.matches("(?s).*\\w") ? " $" : "$")
                        .append(field.fieldId())
                        .append(touchesWord ? " " : "");
                at = last.end();
            }
        }
        return text.append(expression.slice(at, expression.end()).text()).toString();
    }

    private static GrowlerException refusal(Use use, String deed, Span expression) {
        return new GrowlerException(SqlState.INVALID_DEFINITION, use.subject + " cannot " + deed)
                .at(expression.offset());
    }
}
