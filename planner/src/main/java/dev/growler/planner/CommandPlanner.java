package dev.growler.planner;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.change.TemporaryInsert;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.define.RoutinePlanner;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.NativeCommands;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;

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
        if (tokens.are(0, "COPY")) {
            return ExportPlanner.plan(tokens, context);
        }
        Optional<Sql> insert = tokens.are(0, "INSERT") || tokens.are(0, "WITH")
                ? TemporaryInsert.withCasts(command.text(), context)
                : Optional.empty();
        return new Plan.Command(context.reads().plan(insert.orElseGet(() -> context.sql(command.text()))));
    }

    /** A temporary view or a macro would outlive the hidden views that stand for these. */
    private static void checkNoSpecialTable(Span command) {
        TableReferences.find(command).stream().findFirst().ifPresent(reference -> {
            throw refusal(
                    "A temporary view or a macro cannot hold time travel, table_changes, loaded_files or iceberg_scan, nor table_health, runs or materialized_views. Use CREATE VIEW, or a temporary table",
                    reference.text().offset());
        });
    }

    private static void checkMacroName(Tokens tokens, int kind, Analyzer analyzer) {
        int bracket = kind;
        while (!tokens.endsAt(bracket) && !tokens.are(bracket, "(")) {
            bracket++;
        }
        Token name = tokens.get(bracket - 1);
        RoutinePlanner.checkName(name.value(), name.offset(), RoutineKind.MACRO, analyzer);
    }

    private static GrowlerException refusal(String message, int offset) {
        return new GrowlerException(SqlState.NOT_SUPPORTED, message).at(offset);
    }
}
