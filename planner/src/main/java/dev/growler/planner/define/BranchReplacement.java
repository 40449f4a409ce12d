package dev.growler.planner.define;

import dev.growler.catalog.table.RuleProperties;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/** Decides whether a table can be replaced on a branch without changing what main shows. */
final class BranchReplacement {
    private BranchReplacement() {}

    /** The table's metadata with the columns that the replacement adds. Any other difference is refused. */
    static TableMetadata of(TableVersion table, TableMetadata wanted, String branch) {
        TableMetadata old = table.metadata();
        difference(old, wanted).ifPresent(what -> {
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot replace table %s while on the branch %s, as main would get its other %s at once. RESET branch first"
                            .formatted(table.id(), branch, what));
        });
        return TableMetadata.buildFrom(old)
                .setCurrentSchema(wanted.schema(), wanted.lastColumnId())
                .build();
    }

    private static Optional<String> difference(TableMetadata old, TableMetadata wanted) {
        List<Types.NestedField> kept = old.schema().columns();
        List<Types.NestedField> columns = wanted.schema().columns();
        if (columns.size() < kept.size()
                || !columns.subList(0, kept.size()).equals(kept)
                || columns.stream().skip(kept.size()).anyMatch(Types.NestedField::isRequired)) {
            return Optional.of("columns");
        } else if (old.defaultSpecId() != wanted.defaultSpecId()
                || old.defaultSortOrderId() != wanted.defaultSortOrderId()) {
            return Optional.of("partitioning or sort order");
        } else if (!settings(old).equals(settings(wanted)) || !old.location().equals(wanted.location())) {
            return Optional.of("properties");
        }
        return declarations(old).equals(declarations(wanted))
                ? Optional.empty()
                : Optional.of("constraints or defaults");
    }

    private static Map<String, String> settings(TableMetadata table) {
        return PropertyUtil.filterProperties(TableSettings.of(table), key -> !TableSettings.isOurs(key));
    }

    private static List<Object> declarations(TableMetadata table) {
        var rules = TableRules.of(table);
        return List.of(
                rules.constraints("").stream()
                        .map(constraint -> List.of(
                                constraint.kind(),
                                constraint.name(),
                                constraint.columns(),
                                constraint.condition(),
                                constraint.enforced()))
                        .toList(),
                PropertyUtil.filterProperties(table.properties(), RuleProperties::isColumnRule));
    }
}
