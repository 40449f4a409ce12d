package dev.growler.executor.confine;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParseTree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps what DuckDB writes for the user, exports and spill files, out of warehouses. */
final class ExportGuard {
    private static final Pattern COPY = Pattern.compile("copy", Pattern.CASE_INSENSITIVE);
    private static final String SPILL_FOLDER = "temp_directory";
    private static final Set<String> NAMING_OPTIONS = Set.of("filename_pattern", "file_extension");

    /** With only these, an export to a folder touches nothing but its own files and partition folders. */
    private static final Set<String> SPARING_OPTIONS = Set.of("""
            append overwrite_or_ignore partition_by write_partition_columns per_thread_output file_size_bytes \
            filename_pattern file_extension use_tmp_file preserve_order return_files return_stats write_empty_file \
            format compression compression_level codec row_group_size row_group_size_bytes row_groups_per_file \
            field_ids kv_metadata parquet_version header delim delimiter sep quote escape null nullstr force_quote \
            new_line dateformat timestampformat array\
            """.split(" ", -1));

    private final Duck duck;
    private final DuckParser parser;
    private final Supplier<WarehouseFiles> warehouses;

    ExportGuard(Duck duck, Supplier<WarehouseFiles> warehouses) {
        this.duck = duck;
        this.parser = new DuckParser(duck::value);
        this.warehouses = warehouses;
    }

    void check(Sql statement) {
        if (SettingRules.isChange(statement)) {
            parser.setting(statement)
                    .filter(setting -> setting.name().equals(SPILL_FOLDER))
                    .ifPresent(setting -> checkPath(setting.value()));
        }
        if (needsCopyKeyword(statement)) {
            checkCopies(statement);
        }
    }

    /** Refuses a file or folder, as DuckDB would find it, that lies in a warehouse. */
    void checkPath(String target) {
        locate(target).ifPresent(path -> warehouses.get().checkOutside(path));
    }

    /**
     * DuckDB cannot export without the keyword COPY, which has no other spelling. If the statement is still well-formed
     * with that word made into a name, it held the word only in names, strings and comments.
     */
    private boolean needsCopyKeyword(Sql statement) {
        Matcher word = COPY.matcher(statement.text());
        return word.find() && !parser.isWellFormed(word.replaceAll("$0_"));
    }

    private void checkCopies(Sql statement) {
        ParseTree tree = parser.outline(statement);
        if (tree.isImport()) {
            return;
        }
        if (tree.error().isPresent()) {
            if (!parser.isWellFormed(statement.text())) {
                // This fails with DuckDB's own syntax error, which has a position.
                duck.prepare(statement, bound -> statement);
            }
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot tell where this COPY would write. Put its rows into a temporary table, and export that");
        }
        if (!tree.isLoneExport()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "COPY inside a query is not supported: make it a statement of its own");
        }
        checkExport(tree);
    }

    private void checkExport(ParseTree export) {
        Map<String, Supplier<String>> options = parser.exportOptions(export);
        options.forEach((name, value) -> {
            if (NAMING_OPTIONS.contains(name) && value.get().matches("(?s).*[/\\\\].*")) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "The option %s names files, and cannot hold a folder. Put that into the path after TO"
                                .formatted(name));
            }
        });
        String target = parser.exportTarget(export);
        boolean spares = SPARING_OPTIONS.containsAll(options.keySet());
        Predicate<Path> isEntered =
                folder -> !spares || folder.getFileName().toString().contains("=");
        Predicate<Path> isReplaced = spares ? replacedInFolder(options) : file -> true;
        locate(target).ifPresent(path -> {
            WarehouseFiles files = warehouses.get();
            files.checkTreeOutside(path, isEntered, isReplaced);
            if (!Files.isDirectory(path)) {
                // DuckDB may write the file under this name first.
                files.checkReplaceable(path.resolveSibling("tmp_" + path.getFileName()));
            }
        });
    }

    /** The files that an export may replace in a folder that it does not empty: those that are named like its own. */
    private static Predicate<Path> replacedInFolder(Map<String, Supplier<String>> options) {
        String pattern = options.getOrDefault("filename_pattern", () -> "data_").get();
        if (!options.containsKey("overwrite_or_ignore") || pattern.contains("{uuid")) {
            return file -> false;
        }
        String start = Names.fold(pattern.split("\\{", -1)[0]);
        return file -> Names.fold(file.getFileName().toString()).startsWith(start);
    }

    private Optional<Path> locate(String target) {
        if (target.startsWith("~")) {
            String home = duck.value(Sql.of("SELECT coalesce(current_setting('home_directory'), '')"));
            String usual = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
            return Optional.of(Path.of((home.isEmpty() ? usual : home) + target.substring(1)));
        }
        return Optional.of(target)
                .filter(place -> !place.isEmpty() && LocalPaths.isLocal(place))
                .map(LocalPaths::path);
    }
}
