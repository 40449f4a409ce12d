package dev.growler.planner.read;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.filter.UuidPredicates;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** Has Iceberg choose the files that may hold rows which match a filter. */
public final class ScanPlanner {
    private ScanPlanner() {}

    public static Scan plan(TableVersion table, Expression filter, boolean addressed) {
        boolean none = filter.op() == Expression.Operation.FALSE || table.snapshot() == null;
        return of(table, none ? List.of() : files(table, inLatestNames(filter, table)), addressed);
    }

    public static Scan of(TableVersion table, List<FileScanTask> files, boolean addressed) {
        return new Scan(table.id().toString(), table.schema(), table.metadata(), table.io(), files, addressed);
    }

    private static List<FileScanTask> files(TableVersion table, Expression filter) {
        var files = new ArrayList<FileScanTask>();
        var partitionFilters = new HashMap<Integer, Evaluator>();
        TableScan scan =
                table.table().newScan().filter(UuidPredicates.without(filter)).ignoreResiduals();
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            Manifests.checkWhole(table);
            for (FileScanTask task : tasks) {
                // A partition's value, unlike a bound, can be held against the whole filter.
                Evaluator partitionFilter = partitionFilters.computeIfAbsent(
                        task.spec().specId(),
                        id -> new Evaluator(
                                task.spec().partitionType(),
                                Projections.inclusive(task.spec()).project(filter)));
                if (partitionFilter.eval(task.file().partition())) {
                    files.add(task);
                }
            }
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot read table %s: %s".formatted(table.id(), Manifests.diagnose(table, e)),
                    e);
        }
        // Manifests are read in parallel; this gives rows back in the order in which they were written.
        files.sort(Comparator.comparing(
                        (FileScanTask task) -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
                .thenComparing(task -> task.file().location()));
        return files;
    }

    /** Iceberg binds a filter to the latest schema, in which a column may have another name, or be gone. */
    private static Expression inLatestNames(Expression filter, TableVersion table) {
        if (table.schema().schemaId() == table.metadata().currentSchemaId()) {
            return filter;
        } else if (filter instanceof And and) {
            return Expressions.and(inLatestNames(and.left(), table), inLatestNames(and.right(), table));
        } else if (filter instanceof Or or) {
            return Expressions.or(inLatestNames(or.left(), table), inLatestNames(or.right(), table));
        } else if (filter instanceof UnboundPredicate<?> predicate) {
            Types.NestedField then = table.schema().findField(predicate.ref().name());
            Schema latest = table.metadata().schema();
            Types.NestedField now = latest.findField(then.fieldId());
            // A column that is required now may have held NULL then.
            return now == null || !now.type().equals(then.type()) || now.isRequired() != then.isRequired()
                    ? Expressions.alwaysTrue()
                    : renamed(predicate, latest.findColumnName(then.fieldId()));
        }
        return filter;
    }

    private static Expression renamed(UnboundPredicate<?> predicate, String name) {
        if (predicate.literals() == null) {
            return Expressions.predicate(predicate.op(), name);
        }
        return predicate.literals().size() == 1
                ? Expressions.predicate(
                        predicate.op(), name, predicate.literals().get(0))
                : Expressions.predicate(
                        predicate.op(),
                        name,
                        predicate.literals().stream().map(Literal::value).toList());
    }
}
