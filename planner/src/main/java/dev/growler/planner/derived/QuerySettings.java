package dev.growler.planner.derived;

import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The connection's settings that can change what a query gives.
 *
 * @param others a digest of those other than the time zone, and of DuckDB's version
 */
public record QuerySettings(String zone, String collation, String others) {
    private static final List<String> NAMES = List.of(
            "TimeZone",
            "default_collation",
            "Calendar",
            "default_null_order",
            "default_order",
            "ieee_floating_point_ops",
            "integer_division",
            "regex_match_operator_semantics");

    public static QuerySettings of(Lookup lookup) {
        List<@Nullable String> values = lookup.rows(Sql.of(
                        "SELECT ?, version()", Sql.list(NAMES, name -> Sql.of("current_setting(?)", Sql.string(name)))))
                .get(0);
        return new QuerySettings(
                String.valueOf(values.get(0)),
                Objects.requireNonNullElse(values.get(1), ""),
                RefreshRecord.digest(values.subList(1, values.size())));
    }
}
