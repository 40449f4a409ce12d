package dev.growler.planner.upkeep;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.DropTable;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.ast.Procedure;
import dev.growler.parser.ast.TableProcedure;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.define.DropTablePlanner;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.GeneratedText;
import dev.growler.planner.statement.PlanContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Trino's spellings of the procedures: ALTER TABLE … EXECUTE, and the calls that name a schema and a table apart. */
public final class TrinoProcedures {
    private static final Pattern DURATION = Pattern.compile("\\s*(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|s|m|h|d)\\s*");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final String RETENTION = "retention_threshold";
    private static final String THRESHOLD = "file_size_threshold";

    private final Name table;
    private final int offset;
    private final PlanContext context;
    private final List<Argument> translated = new ArrayList<>();

    private TrinoProcedures(Name table, int offset, PlanContext context) {
        this.table = table;
        this.offset = offset;
        this.context = context;
        give("table", Sql.string(Sql.name(table.parts()).text()));
    }

    public static Plan plan(TableProcedure statement, PlanContext context) {
        int offset = statement.procedure().offset();
        context.scope().tableName(statement.table());
        return GeneratedText.blaming(
                offset, () -> new TrinoProcedures(statement.table(), offset, context).execute(statement));
    }

    /** Whether a call has Trino's arguments, and not Spark's. */
    static boolean isTrinos(Call call) {
        return call.procedure() == Procedure.UNREGISTER_TABLE
                || (Set.of(Procedure.REGISTER_TABLE, Procedure.ROLLBACK_TO_SNAPSHOT)
                                .contains(call.procedure())
                        && call.arguments().size() > 2);
    }

    static Plan plan(Call call, PlanContext context) {
        Arguments arguments = switch (call.procedure()) {
            case REGISTER_TABLE ->
                Arguments.of(call, context, "schema_name", "table_name", "table_location", "metadata_file_name");
            case ROLLBACK_TO_SNAPSHOT -> Arguments.of(call, context, "schema", "table", "snapshot_id");
            default -> Arguments.of(call, context, "schema_name", "table_name");
        };
        String suffix = call.procedure() == Procedure.ROLLBACK_TO_SNAPSHOT ? "" : "_name";
        var table = new Name(
                List.of(
                        arguments.required("schema" + suffix, arguments::text),
                        arguments.required("table" + suffix, arguments::text)),
                call.offset());
        var procedures = new TrinoProcedures(table, call.offset(), context);
        return GeneratedText.blaming(call.offset(), () -> switch (call.procedure()) {
            case REGISTER_TABLE -> procedures.register(arguments);
            case ROLLBACK_TO_SNAPSHOT -> procedures.rollBack(arguments);
            default ->
                new Report(Report.text("unregistered_table"))
                        .add(context.scope().tableName(table).toString())
                        .after(DropTablePlanner.plan(new DropTable(table, false, false, Optional.empty()), context));
        });
    }

    private Plan execute(TableProcedure statement) {
        String name = Names.fold(statement.procedure().text());
        Function<List<String>, Arguments> taking =
                parameters -> new Arguments(name, offset, parameters, statement.arguments(), context);
        if (statement.where().isPresent() && !name.equals("optimize")) {
            throw new GrowlerException(SqlState.INVALID_STATEMENT, "Only optimize takes a WHERE")
                    .at(statement.where().get().offset());
        }
        return switch (name) {
            case "optimize" -> optimize(taking.apply(List.of(THRESHOLD)), statement.where());
            case "optimize_manifests" -> {
                // Reading the arguments refuses any that are given.
                var unused = taking.apply(List.of());
                yield call(Procedure.REWRITE_MANIFESTS);
            }
            case "expire_snapshots" ->
                olderThan(
                                taking.apply(List.of(RETENTION, "retain_last", "clean_expired_metadata")),
                                "retain_last",
                                "clean_expired_metadata")
                        .call(Procedure.EXPIRE_SNAPSHOTS);
            case "remove_orphan_files" ->
                olderThan(taking.apply(List.of(RETENTION))).call(Procedure.REMOVE_ORPHAN_FILES);
            case "rollback_to_snapshot" -> rollBack(taking.apply(List.of("snapshot_id")));
            case "add_files" -> addFiles(taking.apply(List.of("location", "format")));
            default ->
                throw new GrowlerException(
                                SqlState.NOT_SUPPORTED,
                                "The table procedure %s is not supported. The procedures are optimize, optimize_manifests, expire_snapshots, remove_orphan_files, rollback_to_snapshot and add_files"
                                        .formatted(name))
                        .at(offset);
        };
    }

    private Plan optimize(Arguments arguments, Optional<Span> where) {
        OptionalLong threshold = arguments.text(THRESHOLD).stream()
                .mapToLong(size -> Sizes.parse(size)
                        .orElseThrow(() -> arguments.invalid(THRESHOLD, "it takes a size such as 128MB")))
                .findAny();
        return CompactionPlanner.plan(new Optimize(table, where, List.of()), threshold, context);
    }

    /** Passes on the retention as an instant, and these other arguments as they are. */
    private TrinoProcedures olderThan(Arguments arguments, String... others) {
        arguments.text(RETENTION).ifPresent(text -> {
            Matcher duration = DURATION.matcher(text);
            if (!duration.matches()) {
                throw arguments.invalid(RETENTION, "it takes a duration such as 7d, 12h or 30m");
            }
            long millis =
                    Math.round(Double.parseDouble(duration.group(1)) * requireNonNull(MILLIS.get(duration.group(2))));
            give("older_than", Sql.string(Instant.now().minusMillis(millis).toString()));
        });
        Stream.of(others)
                .forEach(name -> arguments
                        .expression(name)
                        .ifPresent(value -> translated.add(
                                new Argument(Optional.of(new Identifier(name, value.offset())), value))));
        return this;
    }

    /** Trino goes to any snapshot, as Spark's set_current_snapshot does. */
    private Plan rollBack(Arguments arguments) {
        give("snapshot_id", Sql.number(arguments.required("snapshot_id", arguments::number)));
        return call(Procedure.SET_CURRENT_SNAPSHOT);
    }

    private Plan addFiles(Arguments arguments) {
        if (!Names.match(arguments.required("format", arguments::text), "parquet")) {
            throw arguments.invalid("format", "only Parquet files can be adopted");
        }
        give("source_table", Sql.string(arguments.required("location", arguments::text)));
        return call(Procedure.ADD_FILES);
    }

    private Plan register(Arguments arguments) {
        String location = arguments.required("table_location", arguments::text);
        give(
                "metadata_file",
                Sql.string(arguments
                        .text("metadata_file_name")
                        .map(file -> location + "/metadata/" + file)
                        .orElseGet(() ->
                                context.catalog().loadLoose(location).metadata().metadataFileLocation())));
        return call(Procedure.REGISTER_TABLE);
    }

    private void give(String name, Sql value) {
        translated.add(new Argument(Optional.of(new Identifier(name, offset)), GeneratedText.of(value.text())));
    }

    private Plan call(Procedure procedure) {
        return ProcedurePlanner.ofSpark(new Call(procedure, Optional.empty(), translated, offset), context);
    }
}
