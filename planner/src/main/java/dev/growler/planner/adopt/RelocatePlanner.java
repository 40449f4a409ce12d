package dev.growler.planner.adopt;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.Relocation;
import dev.growler.parser.ast.Call;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** {@code relocate}, by which a moved or copied warehouse takes over the files in its folder. */
public final class RelocatePlanner {
    private RelocatePlanner() {}

    public static Plan plan(Call call, PlanContext context) {
        Arguments.of(call, context);
        CatalogView catalog = context.catalog();
        var report = new Report(
                Report.text("table_name"),
                Report.text("location"),
                new Report.Column("writable", Types.BooleanType.get()));
        Optional<Relocation> move = catalog.move();
        if (move.isEmpty()) {
            return report.after(Plan.Edit.skipped("The warehouse has not moved"));
        }
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            for (TableIdentifier table : catalog.tablesIn(schema)) {
                String location = context.scope().load(table).metadata().location();
                report.add(
                        table.toString(),
                        Locations.spelt(Locations.canonical(move.get().apply(location))),
                        move.get().carries(location));
            }
        }
        return report.after(Plan.Edit.of(new CatalogEdit.Relocate()));
    }
}
