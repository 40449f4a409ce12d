package dev.growler.planner.derived;

import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.read.ResultSetting;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The connection's settings that can change what a query gives.
 *
 * @param others a digest of those other than the time zone, and of DuckDB's version
 */
public record QuerySettings(String zone, String collation, String others) {

    public static QuerySettings of(Lookup lookup) {
        List<@Nullable String> values = lookup.rows(
                        Sql.of("SELECT current_setting('TimeZone'), ?, version()", ResultSetting.current()))
                .get(0);
        return new QuerySettings(
                String.valueOf(values.get(0)),
                Objects.requireNonNullElse(values.get(1), ""),
                RefreshRecord.digest(values.subList(1, values.size())));
    }
}
