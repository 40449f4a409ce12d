package dev.growler.planner.upkeep;

import dev.growler.catalog.change.SmallManifests;
import dev.growler.catalog.table.TableVersion;
import dev.growler.parser.ast.Call;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.StructLikeMap;

/** Spark's {@code rewrite_manifests}: as few data manifests as their target size allows, each a range of partitions. */
final class ManifestRewritePlanner {
    private ManifestRewritePlanner() {}

    static Plan plan(Call call, PlanContext context) {
        Arguments arguments = Arguments.of(call, context, "table", "use_caching", "spec_id", "sort_by");
        arguments.refuseTuning("use_caching");
        if (arguments.expression("sort_by").isPresent()) {
            throw arguments.invalid("sort_by", "it is not supported. Manifests are sorted by all partition fields");
        }
        TableVersion table = context.scope().table(arguments.table("table"));
        long specId = arguments.number("spec_id").orElse((long) table.metadata().defaultSpecId());
        PartitionSpec spec = table.metadata().specs().stream()
                .filter(candidate -> candidate.specId() == specId)
                .findFirst()
                .orElseThrow(() -> arguments.invalid(
                        "spec_id",
                        "the table's are " + table.metadata().specsById().keySet()));
        return new Plan.RewriteManifests(table, spec.specId(), ranges(table, spec));
    }

    private static Optional<Map<StructLike, Integer>> ranges(TableVersion table, PartitionSpec spec) {
        List<StructLike> partitions = ScanPlanner.plan(table, Expressions.alwaysTrue(), false).files().stream()
                .filter(task -> task.file().specId() == spec.specId())
                .map(task -> task.file().partition())
                .sorted(Comparators.forType(spec.partitionType()))
                .toList();
        Snapshot snapshot = table.snapshot();
        List<ManifestFile> manifests = snapshot == null
                ? List.of()
                : snapshot.dataManifests(table.io()).stream()
                        .filter(manifest -> manifest.partitionSpecId() == spec.specId())
                        .toList();
        long target = SmallManifests.targetBytes(table.metadata());
        long wanted = 1 + manifests.stream().mapToLong(ManifestFile::length).sum() / Math.max(1, target);
        if (manifests.isEmpty() || (manifests.size() == 1 && wanted == 1)) {
            return Optional.empty();
        }
        StructLikeMap<Integer> ranges = StructLikeMap.create(spec.partitionType());
        for (int i = 0; i < partitions.size(); i++) {
            ranges.putIfAbsent(partitions.get(i), (int) (i * wanted / partitions.size()));
        }
        return Optional.of(ranges);
    }
}
