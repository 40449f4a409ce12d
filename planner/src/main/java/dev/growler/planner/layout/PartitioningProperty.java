package dev.growler.planner.layout;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;

/** A stored property such as {@code partitioning = [cat]}. It partitions nothing, but the table's owner may think so. */
public final class PartitioningProperty {
    private static final List<String> NAMES = List.of("partitioning", "partitioned_by", "partition_columns");

    private PartitioningProperty() {}

    /** Refuses a dynamic overwrite if such a property names other partitions than the table has. */
    public static void checkOverwrite(TableVersion table, PlanContext context) {
        table.metadata().properties().forEach((key, value) -> {
            if (NearMisses.of(key, NAMES).isEmpty()) {
                return;
            }
            Optional<List<String>> terms = terms(value, context);
            if (terms.filter(fields -> describes(fields, table)).isEmpty()) {
                throw new GrowlerException(
                        SqlState.INVALID_DEFINITION,
                        ("Cannot overwrite partitions of %s: its property %s says %s, but the table is not partitioned so,"
                                        + " and other rows would be replaced too. To partition it, run ALTER TABLE … SET"
                                        + " PROPERTIES partitioning = ARRAY[%s]. Then, or to keep its layout, run ALTER TABLE …"
                                        + " UNSET TBLPROPERTIES (%s)")
                                .formatted(
                                        table.id(),
                                        key,
                                        value,
                                        terms.map(fields -> Sql.list(fields, Sql::string)
                                                        .text())
                                                .orElse("…"),
                                        Sql.string(key).text()));
            }
        });
    }

    /** The value is one term, or a list as DuckDB prints it. Empty if it is neither. */
    private static Optional<List<String>> terms(String value, PlanContext context) {
        if (!value.startsWith("[")) {
            return Optional.of(List.of(value));
        }
        String json = context.constant(
                new Span(Sql.string(value).text(), 0),
                text -> Sql.of("coalesce(CAST(to_json(TRY_CAST(? AS VARCHAR[])) AS VARCHAR), 'null')", text));
        return Optional.of(JsonUtil.parse(json, node -> node))
                .filter(JsonNode::isArray)
                .map(list -> list.valueStream().map(JsonNode::asText).toList());
    }

    private static boolean describes(List<String> terms, TableVersion table) {
        try {
            return LayoutEdits.isPartitionedBy(
                    table.metadata(),
                    terms.stream()
                            .map(term -> StatementParser.parsePartitionField(new Span(term, 0)))
                            .toList());
        } catch (GrowlerException e) {
            // A term that cannot be read, or that names no column, is not one of the table's.
            return false;
        }
    }
}
