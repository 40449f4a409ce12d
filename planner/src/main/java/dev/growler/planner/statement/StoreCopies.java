package dev.growler.planner.statement;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Copies the objects that a query reads from stores, which DuckDB cannot reach. */
final class StoreCopies {
    private static final Pattern EXTENSION =
            Pattern.compile("(?i)\\.(csv|tsv|json|jsonl|ndjson|parquet)(\\.gz|\\.zst)?$");
    private static final Pattern ROW_READER = Pattern.compile("read_(csv|json|ndjson|parquet)\\w*|parquet_scan");

    private StoreCopies() {}

    static boolean areNeededBy(FileReads.Use use) {
        return use.paths().stream().anyMatch(StoreCopies::isAddress)
                && (use.isBare()
                        ? EXTENSION.matcher(use.paths().get(0)).find()
                        : ROW_READER.matcher(use.function()).matches());
    }

    static FileReads.Copies make(FileReads.Use use, PlanContext context) {
        var names = new LinkedHashMap<String, String>();
        var files = new ArrayList<Sql>();
        for (String path : use.paths()) {
            if (!isAddress(path)) {
                files.add(Sql.string(path));
                continue;
            }
            Path folder = context.files().newFolder();
            context.files().copyObjects(path, folder).forEach((copy, address) -> {
                names.put(copy.toString(), address);
                files.add(Sql.string(copy.toString()));
            });
            Matcher extension = EXTENSION.matcher(path);
            if (use.isBare() && extension.find()) {
                // The copies lie alone in a folder, so a glob that ends like the address gets the same reader.
                return new FileReads.Copies(Sql.of(" ? ", Sql.string(folder + "/**/*" + extension.group())), names);
            }
        }
        return new FileReads.Copies(Sql.of("[?]", Sql.list(files)), names);
    }

    private static boolean isAddress(String path) {
        return !LocalPaths.isLocal(path) && !path.regionMatches(true, 0, "http", 0, "http".length());
    }
}
