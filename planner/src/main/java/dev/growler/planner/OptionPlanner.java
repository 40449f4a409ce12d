package dev.growler.planner;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.ast.SetOption;
import dev.growler.planner.define.TableSettings;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.settings.Settings;
import dev.growler.planner.statement.PlanContext;
import java.util.Map;

/** SET and RESET of the options that are ours and not DuckDB's. */
public final class OptionPlanner {
    private OptionPlanner() {}

    public static Plan plan(SetOption set, PlanContext context) {
        Settings settings = context.settings();
        return new Plan.Configure(
                switch (set.option()) {
                    case OVERWRITE_MODE ->
                        settings.withDynamicOverwrite(
                                isDynamic(set.value().map(context::constant).orElse("static")));
                    case SNAPSHOT_PROPERTIES ->
                        settings.withSnapshotProperties(set.value()
                                .map(value -> properties(value, context))
                                .orElse(Map.of()));
                });
    }

    private static boolean isDynamic(String mode) {
        if (!Names.match(mode, "static") && !Names.match(mode, "dynamic")) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "overwrite_mode takes 'static' or 'dynamic', not '" + mode + "'");
        }
        return Names.match(mode, "dynamic");
    }

    private static Map<String, String> properties(NameOrConstant value, PlanContext context) {
        if (!(value instanceof NameOrConstant.Constant constant)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "snapshot_properties takes a map, as in MAP {'key': 'value'}");
        }
        Map<String, String> properties = context.constantMap(constant.expression());
        for (String key : properties.keySet()) {
            TableSettings.checkSnapshotProperty(key, constant.expression().offset());
        }
        return properties;
    }
}
