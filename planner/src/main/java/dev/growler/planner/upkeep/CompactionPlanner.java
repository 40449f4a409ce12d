package dev.growler.planner.upkeep;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Columns;
import dev.growler.planner.layout.Terms;
import dev.growler.planner.plan.CompactionTask;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/** OPTIMIZE, and Spark's {@code rewrite_data_files}, which does the same by more lenient rules. */
public final class CompactionPlanner {

    private static final int MOST_CLUSTERED = 8;

    private CompactionPlanner() {}

    public static Plan plan(Optimize optimize, PlanContext context) {
        return plan(optimize, OptionalLong.empty(), context);
    }

    /** With a threshold, it is the files below that size which count as small. */
    static Plan plan(Optimize optimize, OptionalLong threshold, PlanContext context) {
        FileChoice files = FileChoice.of(optimize.table(), optimize.where(), context);
        TableMetadata metadata = files.table().metadata();
        CompactionRules usual = CompactionRules.thorough(metadata);
        CompactionRules rules = usual.withMinBytes(Math.min(usual.targetBytes(), threshold.orElse(usual.minBytes())));
        if (!optimize.zorder().isEmpty()) {
            List<List<FileScanTask>> all = files.partitions().stream()
                    .flatMap(partition -> rules.pack(partition).stream())
                    .toList();
            return new Plan.Compact(files.table(), clustered(files, all, rules, optimize.zorder()), true, true, false);
        }
        var groups = new ArrayList<List<FileScanTask>>();
        var spare = new ArrayList<FileScanTask>();
        for (List<FileScanTask> partition : files.partitions()) {
            List<List<FileScanTask>> own = rules.groups(partition);
            groups.addAll(own);
            if (own.isEmpty()) {
                partition.stream().filter(rules::isSmall).forEach(spare::add);
            }
        }
        var task =
                new CompactionTask(WriteLayout.of(metadata), files.all(), groups, spare, rules.minBytes(), List.of());
        return new Plan.Compact(files.table(), task, true, true, false);
    }

    static Plan rewriteDataFiles(Call call, PlanContext context) {
        Arguments arguments =
                Arguments.of(call, context, "table", "strategy", "sort_order", "options", "where", "branch");
        if (arguments.text("branch").isPresent()) {
            throw arguments.invalid("branch", "the argument is not supported. Use SET branch before the call");
        }
        FileChoice files = FileChoice.of(arguments, context);
        TableMetadata metadata = files.table().metadata();
        var options = new RewriteOptions(arguments);
        CompactionRules rules = rules(options, metadata);
        boolean keepsAge = options.flag("use-starting-sequence-number", true);
        boolean sweeps = options.flag("remove-dangling-deletes", false);
        options.refuseOthers();

        // As in Spark, the files of all earlier layouts count as one partition.
        var partitions = new ArrayList<>(files.partitions());
        partitions.removeIf(partition -> partition.get(0).file().specId() != metadata.defaultSpecId());
        partitions.add(files.chosen().stream()
                .filter(task -> task.file().specId() != metadata.defaultSpecId())
                .toList());
        List<List<FileScanTask>> groups = partitions.stream()
                .flatMap(partition -> rules.groups(partition).stream())
                .toList();
        SortOrder order = order(arguments, metadata);
        CompactionTask task;
        try {
            task = arguments
                    .text("sort_order")
                    .flatMap(CompactionPlanner::zorder)
                    .map(columns -> clustered(files, groups, rules, columns))
                    .orElseGet(() -> new CompactionTask(
                            WriteLayout.of(metadata).with(order, rules.targetBytes()),
                            files.all(),
                            groups,
                            List.of(),
                            rules.minBytes(),
                            List.of()));
        } catch (GrowlerException e) {
            throw arguments.invalid("sort_order", e.getMessage());
        }
        return new Plan.Compact(files.table(), task, keepsAge, sweeps, true);
    }

    private static CompactionTask clustered(
            FileChoice files, List<List<FileScanTask>> groups, CompactionRules rules, List<Name> columns) {
        if (columns.size() > MOST_CLUSTERED) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT, "A z-order takes at most %d columns".formatted(MOST_CLUSTERED))
                    .at(columns.get(MOST_CLUSTERED).offset());
        }
        var values = new ArrayList<Sql>();
        var seen = new HashSet<List<Types.NestedField>>();
        for (Name column : columns) {
            List<Types.NestedField> path = Columns.path(files.table().schema(), column);
            if (!path.get(path.size() - 1).type().isPrimitiveType()) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "Cannot order by %s: a file has no bounds for its type".formatted(column))
                        .at(column.offset());
            }
            if (!seen.add(path)) {
                throw new GrowlerException(SqlState.INVALID_ARGUMENT, "The column %s is named twice".formatted(column))
                        .at(column.offset());
            }
            values.add(Sql.name(path.stream().map(Types.NestedField::name).toList()));
        }
        WriteLayout layout = WriteLayout.of(files.table().metadata())
                .with(SortOrder.unsorted(), rules.targetBytes())
                .with(Map.of(WriteLayout.KEEP_ORDER, "true"));
        return new CompactionTask(layout, files.all(), groups, List.of(), 0, values);
    }

    /** The columns of Spark's {@code zorder(…)}, whose brackets have the grammar of ZORDER BY. */
    private static Optional<List<Name>> zorder(String order) {
        var tokens = new Tokens(new Span(order, 0));
        return tokens.are(0, "ZORDER", "(")
                ? Optional.of(((Optimize) StatementParser.parse(new Span(
                                "OPTIMIZE t ZORDER BY "
                                        + order.substring(tokens.get(1).offset()),
                                0)))
                        .zorder())
                : Optional.empty();
    }

    private static CompactionRules rules(RewriteOptions options, TableMetadata table) {
        long target = options.number("target-file-size-bytes", 1, CompactionRules.targetBytes(table));
        long min = options.number("min-file-size-bytes", 0, (long) (target * CompactionRules.MIN_SIZE_RATIO));
        long max = options.number("max-file-size-bytes", 1, (long) (target * 1.8));
        if (min >= target || target >= max) {
            throw options.invalid(
                    "target-file-size-bytes (%d) must lie between min-file-size-bytes (%d) and max-file-size-bytes (%d)"
                            .formatted(target, min, max));
        }
        boolean all = options.flag("rewrite-all", false);
        long deleteFiles = options.number("delete-file-threshold", 0, Long.MAX_VALUE);
        double deleteRatio = options.ratio("delete-ratio-threshold", 0.3);
        return new CompactionRules(
                target,
                min,
                max,
                options.number("min-input-files", 1, 5),
                options.number("max-file-group-size-bytes", 1, 100L << 30),
                task -> all || task.deletes().size() >= deleteFiles || deletedShare(task) >= deleteRatio);
    }

    /** Only deletes that belong to one data file tell how many of its rows they remove. */
    static double deletedShare(FileScanTask task) {
        long deleted = task.deletes().stream()
                .filter(ContentFileUtil::isFileScoped)
                .mapToLong(DeleteFile::recordCount)
                .sum();
        return (double) deleted / Math.max(1, task.file().recordCount());
    }

    /** Either strategy sorts by the table's order, as every write of ours does. */
    private static SortOrder order(Arguments arguments, TableMetadata table) {
        Optional<String> given = arguments.text("sort_order");
        String strategy = arguments.text("strategy").map(Names::fold).orElse(given.isPresent() ? "sort" : "binpack");
        if (!strategy.equals("sort") && !strategy.equals("binpack")) {
            throw arguments.invalid("strategy", "the strategies are binpack and sort");
        } else if (strategy.equals("binpack") && given.isPresent()) {
            throw arguments.invalid("sort_order", "it needs the strategy sort");
        } else if (strategy.equals("sort")
                && given.isEmpty()
                && table.sortOrder().isUnsorted()) {
            throw arguments.invalid("strategy", "the table has no sort order, so give one as sort_order");
        }
        try {
            return given.map(text -> order(text, table)).orElse(table.sortOrder());
        } catch (GrowlerException e) {
            throw arguments.invalid("sort_order", e.getMessage());
        }
    }

    /** An order that the table has never had gets an id that is none of the table's. */
    private static SortOrder order(String text, TableMetadata table) {
        if (zorder(text).isPresent()) {
            return SortOrder.unsorted();
        }
        if (text.isBlank()) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "it names no column");
        }
        // The text has the grammar of SORTED BY.
        var alter = (AlterTable) StatementParser.parse(new Span("ALTER TABLE t SET SORTED BY (" + text + ")", 0));
        SortOrder.Builder builder = SortOrder.builderFor(table.schema())
                .withOrderId(Collections.max(table.sortOrdersById().keySet()) + 1);
        ((AlterTable.SetSortOrder) alter.action()).keys().forEach(key -> Terms.add(builder, table.schema(), key));

        SortOrder order = builder.build();
        return table.sortOrders().stream().filter(order::sameOrder).findFirst().orElse(order);
    }
}
