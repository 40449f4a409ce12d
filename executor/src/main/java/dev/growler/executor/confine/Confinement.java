package dev.growler.executor.confine;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckSettings;
import dev.growler.executor.files.Pipes;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Attach;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.Compound;
import dev.growler.parser.ast.CopyFrom;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Procedure;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TableProcedure;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParseTree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * What a connection's SQL may reach. On no connection may it write into a warehouse, other than by changing tables.
 *
 * <p>With {@code external_access=false}, DuckDB itself is shut into the warehouse's folders. As it may read and write
 * anything there, and Java opens files too, whatever names a file is refused here.
 */
public final class Confinement {
    private static final Set<String> PRAGMAS =
            Set.of("table_info", "show", "show_tables", "show_tables_expanded", "version", "functions", "collations");
    private static final Set<Procedure> ADOPTING =
            Set.of(Procedure.ADD_FILES, Procedure.REGISTER_TABLE, Procedure.RELOCATE);

    /** The properties that say where a table's files go, or which class decides that. */
    private static final Pattern PLACING = Pattern.compile("write\\..*(path|impl)|location", Pattern.CASE_INSENSITIVE);

    private final Duck duck;
    private final DuckParser parser;
    private final ExportGuard exports;
    private final IndirectReads indirect;
    private final Pipes pipes;
    private final Optional<FileMentions> mentions;

    private Confinement(
            Duck duck,
            Supplier<WarehouseFiles> warehouses,
            IndirectReads indirect,
            Pipes pipes,
            Optional<FileMentions> mentions) {
        this.duck = duck;
        this.pipes = pipes;
        this.indirect = indirect;
        this.parser = new DuckParser(duck::value);
        this.exports = new ExportGuard(duck, warehouses);
        this.mentions = mentions;
    }

    /** Locks DuckDB's settings, and shuts it into the folders, if there are any, and its own. Nothing undoes that. */
    public static Confinement of(
            Duck duck,
            Supplier<WarehouseFiles> warehouses,
            Optional<List<Path>> folders,
            Definitions definitions,
            Pipes pipes) {
        folders.ifPresent(duck::confine);
        SettingRules.lock(duck);
        return new Confinement(
                duck,
                warehouses,
                new IndirectReads(duck, definitions, pipes::isPipe),
                pipes,
                folders.map(allowed -> new FileMentions(duck)));
    }

    /** For a connection's properties, before DuckDB gets them. Any that may name a file is taken to do so. */
    public static void checkSettings(Map<String, String> settings, Duck duck, Supplier<WarehouseFiles> warehouses) {
        var exports = new ExportGuard(duck, warehouses);
        settings.forEach((name, value) -> {
            if (!SettingRules.writesNothing(name)) {
                exports.checkPath(value);
            }
        });
    }

    public void check(Statement statement, Span text) {
        if (mentions.isEmpty()) {
            return;
        }
        TableReferences.find(text).stream()
                .filter(TableReference.Scan.class::isInstance)
                .findFirst()
                .ifPresent(scan -> {
                    throw refusal("iceberg_scan").at(scan.text().offset());
                });
        if (statement instanceof Explain explain) {
            check(explain.statement(), text);
        } else if (statement instanceof Compound compound) {
            compound.steps().forEach(step -> check(step, text));
        } else if (statement instanceof CopyFrom copy) {
            throw refusal("Loading files").at(copy.path().offset());
        } else if (statement instanceof TableProcedure call
                && Names.match(call.procedure().text(), "add_files")) {
            throw refusal("add_files").at(call.procedure().offset());
        } else if (statement instanceof Attach attach) {
            throw refusal("ATTACH").at(attach.target().offset());
        } else if (statement instanceof SourceStatement) {
            throw refusal("Reaching a database");
        } else if (statement instanceof CopyInto copy
                && copy.source() instanceof CopyInto.Files files
                && !(files.isStandardInput() && pipes.hasClientInput())) {
            throw refusal("Loading files").at(files.paths().offset());
        } else if (statement instanceof CreateTable create && create.location().isPresent()) {
            throw refusal("LOCATION").at(create.location().get().offset());
        } else if (statement instanceof Call call && ADOPTING.contains(call.procedure())) {
            throw refusal(Names.fold(call.procedure().name())).at(call.offset());
        }
    }

    /** For SQL that holds text of the user's, from wherever that came. */
    public void check(Sql query) {
        if (mentions.isPresent() && SettingRules.isChange(query)) {
            checkSetting(query);
        }
        mentions.flatMap(known -> known.firstIn(query, pipes.hasClientInput())).ifPresent(what -> {
            throw refusal(what);
        });
        indirect.check(query);
        exports.check(query);
    }

    /** For the properties of a table, a view or a schema. */
    public void check(Map<String, String> before, Map<String, String> after) {
        if (mentions.isPresent()) {
            after.forEach((key, value) -> {
                if (PLACING.matcher(key).matches() && !value.equals(before.get(key))) {
                    throw refusal("Setting " + key);
                }
            });
        }
    }

    private void checkSetting(Sql change) {
        Optional<String> setting = parser.setting(change).map(DuckParser.Setting::name);
        if (setting.isPresent()) {
            String name = setting.get();
            if (name.equals("external_access")) {
                throw refusal("Changing it");
            } else if (!SettingRules.CONFINED.contains(name)) {
                throw DuckSettings.unknown(name, duck).orElseGet(() -> refusal("Changing " + name));
            }
            return;
        }
        // A pragma that is no setting has the form of a column or of a function's call.
        String name = parser.tree(change)
                .map(ParseTree::firstItem)
                .map(pragma -> pragma.column().isEmpty()
                        ? pragma.function()
                        : pragma.column().get(0))
                .orElse("");
        if (!PRAGMAS.contains(Names.fold(name))) {
            throw refusal(name.isEmpty() ? "This setting" : "PRAGMA " + name);
        }
    }

    private static GrowlerException refusal(String what) {
        return new GrowlerException(
                SqlState.NOT_PERMITTED, what + " is not allowed: this connection has external_access=false");
    }
}
