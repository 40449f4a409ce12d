package dev.growler.planner;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Native;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.NativeCommands;
import dev.growler.planner.statement.PlanContext;

/** DuckDB's own statements. They run as they are, unless they would leave something behind that misleads us. */
public final class CommandPlanner {

    private CommandPlanner() {}

    public static Plan plan(Native command, PlanContext context) {
        var tokens = new Tokens(command.text());
        if (tokens.are(0, "INSERT", "OVERWRITE")) {
            throw refusal(
                    "A temporary table cannot be overwritten. Use CREATE OR REPLACE TEMP TABLE",
                    tokens.get(1).offset());
        }
        if (tokens.are(0, "CREATE")) {
            int kind = NativeCommands.kindAt(tokens);
            if (NativeCommands.outlivesStatement(tokens)) {
                checkNoSpecialTable(command.text());
            }
            if (tokens.are(kind, "MACRO") || tokens.are(kind, "FUNCTION")) {
                checkMacroName(tokens, kind, context.analyzer());
            }
        }
        return tokens.are(0, "COPY")
                ? ExportPlanner.plan(tokens, context)
                : new Plan.Command(context.reads().plan(context.sql(command.text())));
    }

    /** A temporary view or a macro would outlive the hidden views that stand for these. */
    private static void checkNoSpecialTable(Span command) {
        TableReferences.find(command).stream().findFirst().ifPresent(reference -> {
            throw refusal(
                    "A temporary view or a macro cannot hold time travel, table_changes, loaded_files or iceberg_scan, nor table_health or runs. Use CREATE VIEW, or a temporary table",
                    reference.text().offset());
        });
    }

    /** It would replace the function in our own SQL too, such as that which computes partition values. */
    private static void checkMacroName(Tokens tokens, int kind, Analyzer analyzer) {
        int bracket = kind;
        while (!tokens.endsAt(bracket) && !tokens.are(bracket, "(")) {
            bracket++;
        }
        Token name = tokens.get(bracket - 1);
        Sql builtIn = Sql.of(
                "SELECT 1 FROM duckdb_functions() WHERE internal AND function_name = ? LIMIT 1",
                Sql.string(Names.fold(name.value())));
        if (Names.fold(name.value()).startsWith(RowAddress.HIDDEN)
                || !analyzer.evaluate(builtIn).isEmpty()) {
            throw refusal(
                    "A macro cannot replace the built-in function " + name.value() + ". Give it another name",
                    name.offset());
        }
    }

    private static GrowlerException refusal(String message, int offset) {
        return new GrowlerException(SqlState.NOT_SUPPORTED, message).at(offset);
    }
}
