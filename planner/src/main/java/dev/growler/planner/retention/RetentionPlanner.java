package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Words;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.Vacuum;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.Retention;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.Snapshots;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** VACUUM, and the two procedures that it combines. */
public final class RetentionPlanner {
    private static final long DEFAULT_ORPHAN_AGE = Duration.ofDays(3).toMillis();

    /** A younger file may belong to a write that has not committed yet. */
    static final long LEAST_ORPHAN_AGE = Duration.ofDays(1).toMillis();

    private RetentionPlanner() {}

    public static Plan vacuum(Vacuum vacuum, PlanContext context) {
        TableVersion table = context.scope().table(vacuum.table());
        var cleanup = new FileCleanup(table, context.catalog());
        Duration retention = vacuum.retain().orElse(Retention.of(table));
        OldFiles.proposeLeftovers(
                cleanup, System.currentTimeMillis() - Math.max(retention.toMillis(), LEAST_ORPHAN_AGE));
        Expiry expiry = Expiry.after(retention, table);
        Expiry.Outcome outcome = expiry.conclude(cleanup);
        String notice = (context.settings().dryRun()
                        ? "Would expire %s and delete %s of %s"
                        : "Expired %s and deleted %s of %s")
                .formatted(
                        Words.count(expiry.snapshots().size(), "snapshot"),
                        Words.count(outcome.verdict().files().size(), "file"),
                        table.id());
        return new Plan.Edit(
                outcome.edits(),
                Stream.concat(Stream.of(notice), cleanup.notices().stream()).toList());
    }

    /** Expires the snapshots that are past the table's retention, if they are so many. */
    public static Plan expireAtLeast(int least, TableVersion table, CatalogView catalog) {
        long cutoff = System.currentTimeMillis() - Retention.of(table).toMillis();
        if (table.metadata().snapshots().stream()
                        .filter(snapshot -> snapshot.timestampMillis() < cutoff)
                        .count()
                < least) {
            return Plan.Edit.of();
        }
        Expiry expiry = Expiry.after(Retention.of(table), table);
        return expiry.snapshots().size() < least
                ? Plan.Edit.of()
                : new Plan.Edit(expiry.conclude(new FileCleanup(table, catalog)).edits(), List.of());
    }

    public static Plan expireSnapshots(Call call, PlanContext context) {
        var arguments = Arguments.of(
                call,
                context,
                "table",
                "older_than",
                "retain_last",
                "max_concurrent_deletes",
                "stream_results",
                "snapshot_ids",
                "clean_expired_metadata");
        arguments.refuseTuning("max_concurrent_deletes", "stream_results");
        TableVersion table = context.scope().table(arguments.table("table"));
        Optional<Long> retainLast = arguments.number("retain_last");
        if (retainLast.isPresent() && retainLast.get() < 1) {
            throw arguments.invalid("retain_last", "at least one snapshot must stay");
        }
        var cleanup = new FileCleanup(table, context.catalog());
        Optional<Long> olderThan = arguments.instant("older_than");
        List<Long> named = arguments.numbers("snapshot_ids").stream()
                .map(id -> Snapshots.byId(table, id).snapshotId())
                .toList();
        Expiry.Outcome outcome = new Expiry(
                        table, Retention.kept(table, Retention.of(table), olderThan.isEmpty(), named, rules -> {
                            olderThan.ifPresent(rules::expireOlderThan);
                            retainLast.ifPresent(count -> rules.retainLast((int) Math.min(count, Integer.MAX_VALUE)));
                            arguments.flag("clean_expired_metadata").ifPresent(rules::cleanExpiredMetadata);
                        }))
                .conclude(cleanup);
        FileCleanup.Verdict verdict = outcome.verdict();
        return new Report(
                        Report.number("deleted_data_files_count"),
                        Report.number("deleted_position_delete_files_count"),
                        Report.number("deleted_equality_delete_files_count"),
                        Report.number("deleted_manifest_files_count"),
                        Report.number("deleted_manifest_lists_count"),
                        Report.number("deleted_statistics_files_count"))
                .add(
                        verdict.count(TableFiles.Kind.DATA),
                        verdict.count(TableFiles.Kind.POSITION_DELETES),
                        verdict.count(TableFiles.Kind.EQUALITY_DELETES),
                        verdict.count(TableFiles.Kind.MANIFEST),
                        verdict.count(TableFiles.Kind.MANIFEST_LIST),
                        verdict.count(TableFiles.Kind.STATISTICS))
                .after(new Plan.Edit(outcome.edits(), cleanup.notices()));
    }

    public static Plan removeOrphanFiles(Call call, PlanContext context) {
        var arguments = Arguments.of(
                call,
                context,
                "table",
                "older_than",
                "location",
                "dry_run",
                "max_concurrent_deletes",
                "file_list_view",
                "equal_schemes",
                "equal_authorities",
                "prefix_mismatch_mode",
                "prefix_listing",
                "stream_results");
        arguments.refuseTuning("max_concurrent_deletes", "prefix_listing", "stream_results");
        if (arguments.text("file_list_view").isPresent()) {
            throw arguments.invalid("file_list_view", "it always lists the folder itself");
        }
        for (String spelling : List.of("equal_schemes", "equal_authorities", "prefix_mismatch_mode")) {
            if (arguments.text(spelling).isPresent()) {
                throw arguments.invalid(spelling, "it compares the files themselves, however their paths are spelt");
            }
        }
        TableVersion table = context.scope().table(arguments.table("table"));
        boolean dryRun = arguments.flag("dry_run").orElse(false);
        long now = System.currentTimeMillis();
        long olderThan = arguments.instant("older_than").orElse(now - DEFAULT_ORPHAN_AGE);
        if (olderThan > now - LEAST_ORPHAN_AGE && !dryRun) {
            throw arguments.invalid(
                    "older_than",
                    "files of the last 24 hours may belong to a write that is still running. With dry_run => true it only lists them");
        }
        var cleanup = new FileCleanup(table, context.catalog());
        String folder = arguments.text("location").orElse(table.metadata().location());
        if (!cleanup.owns(folder)) {
            throw arguments.invalid("location", "it lies outside the folders of table " + table.id());
        }
        OldFiles.proposeAll(cleanup, folder, olderThan);
        Expiry.Outcome outcome = Expiry.none(table).conclude(cleanup);

        var report = new Report(Report.text("orphan_file_location"));
        outcome.verdict().files().keySet().forEach(file -> report.add(Locations.spelt(file)));
        return report.after(new Plan.Edit(dryRun ? List.of() : outcome.edits(), cleanup.notices()));
    }
}
