package dev.growler.ingest.load;

import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;

/** The temporary tables of one load. */
final class Staging {
    private final LoadContext context;
    private final List<String> tables = new ArrayList<>();

    Staging(LoadContext context) {
        this.context = context;
    }

    /** Gives the new table's name. Its {@code rowid} follows the rows' order. */
    String stage(Read rows) {
        String name = RowAddress.HIDDEN + "_load" + tables.size();
        tables.add(name);
        context.stage(name, rows);
        return name;
    }

    /** The table that a query over one of them reads. */
    String tableOf(Sql query) {
        return tables.stream()
                .filter(name -> query.text().contains(Sql.name(name).text()))
                .findFirst()
                .orElseThrow();
    }
}
