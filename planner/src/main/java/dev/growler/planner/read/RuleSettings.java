package dev.growler.planner.read;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.StoredExpression;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Keeps a connection's settings from changing what a table's generated columns and CHECKs compute. */
public final class RuleSettings {
    /** A setting of DuckDB's, with a pattern for its initial value, and a test for the expressions whose results it may change. */
    private record Setting(String name, String initial, BiPredicate<StoredExpression, Schema> matters) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting(
                    "integer_division", "false", (rule, schema) -> rule.text().contains("/")),
            new Setting("default_order", "ASC.*", (rule, schema) -> sorts(rule)),
            new Setting("default_null_order", "NULLS_LAST", (rule, schema) -> sorts(rule)),
            new Setting("default_collation", "", RuleSettings::readsText),
            new Setting("ieee_floating_point_ops", "true", (rule, schema) -> true),
            new Setting("calendar", "gregorian", (rule, schema) -> true));

    private RuleSettings() {}

    /** Fails if the connection has changed a setting that matters to one of the rules. */
    public static void check(TableRules rules, Lookup lookup) {
        List<StoredExpression> expressions = Stream.concat(
                        rules.enforcedChecks().stream().map(Constraint::condition),
                        rules.schema().columns().stream().map(rules::generation))
                .flatMap(Optional::stream)
                .toList();
        check(expressions, rules.schema(), lookup);
    }

    public static void check(List<StoredExpression> expressions, Schema schema, Lookup lookup) {
        if (expressions.isEmpty()) {
            return;
        }
        List<@Nullable String> values = lookup.rows(Sql.of(
                        "SELECT ?",
                        Sql.list(SETTINGS, setting -> Sql.of("current_setting(?)", Sql.string(setting.name())))))
                .get(0);
        for (int i = 0; i < SETTINGS.size(); i++) {
            Setting setting = SETTINGS.get(i);
            for (StoredExpression rule : expressions) {
                if (!String.valueOf(values.get(i)).matches(setting.initial())
                        && setting.matters().test(rule, schema)) {
                    throw new GrowlerException(
                            SqlState.NOT_READY,
                            "The setting %s may change the result of the table's rule %s. Run RESET %s first"
                                    .formatted(setting.name(), rule.shown(schema), setting.name()));
                }
            }
        }
    }

    private static boolean sorts(StoredExpression rule) {
        return Stream.of("sort", "grade_up").anyMatch(Names.fold(rule.text())::contains);
    }

    private static boolean readsText(StoredExpression rule, Schema schema) {
        return rule.fields().stream()
                .flatMap(id -> Stream.ofNullable(schema.findField(id)))
                .anyMatch(field -> TypeUtil.find(field.type(), Types.StringType.class::isInstance) != null);
    }
}
