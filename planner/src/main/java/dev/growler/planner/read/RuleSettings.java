package dev.growler.planner.read;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.StoredExpression;
import dev.growler.planner.rules.TableRules;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Keeps a connection's settings from changing what a table's generated columns and CHECKs compute. */
public final class RuleSettings {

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
        List<@Nullable String> values =
                lookup.rows(Sql.of("SELECT ?", ResultSetting.current())).get(0);
        Iterator<@Nullable String> present = values.iterator();
        for (ResultSetting setting : ResultSetting.values()) {
            boolean isChanged = !setting.isInitial(present.next());
            for (StoredExpression rule : expressions) {
                if (isChanged && matters(setting, rule, schema)) {
                    throw new GrowlerException(
                            SqlState.NOT_READY,
                            "The setting %s may change the result of the table's rule %s. Run RESET %s first"
                                    .formatted(setting.key(), rule.shown(schema), setting.key()));
                }
            }
        }
    }

    private static boolean matters(ResultSetting setting, StoredExpression rule, Schema schema) {
        return switch (setting) {
            case INTEGER_DIVISION -> mentions(rule, "/");
            case DEFAULT_ORDER, DEFAULT_NULL_ORDER -> mentions(rule, "sort", "grade_up");
            case REGEX_MATCH_OPERATOR_SEMANTICS -> mentions(rule, "~");
            case DEFAULT_COLLATION -> readsText(rule, schema);
            case IEEE_FLOATING_POINT_OPS, CALENDAR -> true;
        };
    }

    private static boolean mentions(StoredExpression rule, String... texts) {
        return Stream.of(texts).anyMatch(Names.fold(rule.text())::contains);
    }

    private static boolean readsText(StoredExpression rule, Schema schema) {
        return rule.fields().stream()
                .flatMap(id -> Stream.ofNullable(schema.findField(id)))
                .anyMatch(field -> TypeUtil.find(field.type(), Types.StringType.class::isInstance) != null);
    }
}
