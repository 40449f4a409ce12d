package dev.growler.executor.work;

import dev.growler.catalog.cache.Caches;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.read.FileIdentity;
import dev.growler.executor.worker.read.JsonNulls;
import dev.growler.executor.worker.read.ParquetFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Refuses a query that would have DuckDB change the values of a user's Parquet file: it reads a decimal of more than 38
 * digits as a DOUBLE, a variant that is JSON's null as SQL's NULL, and {@link OldTimes} as other times.
 * Each file's footer is read once.
 */
final class ParquetGuard {
    private enum Kind {
        WIDE_DECIMAL,
        VARIANT,
        NESTED_VARIANT,
        DATE_OR_TIMESTAMP,
        INT96,
        PLAIN
    }

    /** A row of {@code parquet_schema}, which lists a file's fields in preorder. */
    private record Field(Path file, String name, int children, Kind kind) {}

    /** A column that is, or holds, a field of the kind. */
    private record Risk(String column, int index, Kind kind, WriterCalendar calendar) {
        /** Whether the writer's values of this kind can be misread at all. Spark has no nanoseconds. */
        boolean isReal() {
            return switch (kind) {
                case DATE_OR_TIMESTAMP -> calendar.dates();
                case INT96 -> calendar.int96() || !calendar.bySpark();
                default -> true;
            };
        }
    }

    private static final Caches.Kind<FileIdentity, List<Risk>> RISKS = Caches.Kind.of(100_000);

    private final Duck duck;
    private final Definitions definitions;
    private final Set<String> passed = new HashSet<>();

    ParquetGuard(Duck duck, Definitions definitions) {
        this.duck = duck;
        this.definitions = definitions;
    }

    void check(Sql statement) {
        if (passed.contains(statement.text())) {
            return;
        }
        for (ParquetMentions.Scan scan : ParquetMentions.in(statement, definitions, duck)) {
            risks(files(scan.paths()))
                    .forEach((file, risks) -> risks.stream()
                            .filter(risk -> scan.uses().test(risk.column()))
                            .forEach(risk -> check(file, risk)));
        }
        passed.add(statement.text());
    }

    private void check(Path file, Risk risk) {
        var nulls = new JsonNulls(List.of(file), duck);
        if (risk.kind() == Kind.WIDE_DECIMAL) {
            throw refusal(
                    file,
                    risk,
                    "has decimals of more than 38 digits, which a query would round to DOUBLE. COPY INTO keeps them");
        } else if (risk.kind() == Kind.VARIANT && nulls.areIn(risk.index())) {
            throw refusal(
                    file,
                    risk,
                    "has a variant that is JSON's null, which a query would make SQL's NULL. COPY INTO keeps it");
        } else if (risk.kind() == Kind.NESTED_VARIANT && nulls.arePossible()) {
            throw refusal(file, risk, "may hold a variant that is JSON's null, which a query would make SQL's NULL");
        } else if ((risk.kind() == Kind.DATE_OR_TIMESTAMP || risk.kind() == Kind.INT96)
                && new OldTimes(duck).areIn(file, risk.index(), risk.calendar())) {
            throw refusal(
                    file,
                    risk,
                    "has early dates in the legacy calendar of Spark or Hive, or nanoseconds in INT96, which only COPY INTO reads exactly");
        }
    }

    private static GrowlerException refusal(Path file, Risk risk, String reason) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "Column %s of %s %s. To read the other columns, name them or write * EXCLUDE (%s)"
                        .formatted(risk.column(), file, reason, Sql.name(risk.column())));
    }

    private List<Path> files(List<String> paths) {
        Sql patterns =
                Sql.list(paths, path -> Sql.string(new File(path).isDirectory() ? path + "/**/*.parquet" : path));
        return duck.query(Sql.of("FROM glob([?])", patterns), row -> Path.of(row.getString(1))).stream()
                .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
                .toList();
    }

    private Map<Path, List<Risk>> risks(List<Path> files) {
        var risks = new LinkedHashMap<Path, List<Risk>>();
        var unknown = new LinkedHashMap<Path, FileIdentity>();
        for (Path file : files) {
            var identity = new FileIdentity(file);
            Optional.ofNullable(duck.caches().of(RISKS).getIfPresent(identity))
                    .ifPresentOrElse(known -> risks.put(file, known), () -> unknown.put(file, identity));
        }
        Map<Path, List<Risk>> found = risksAmong(fields(List.copyOf(unknown.keySet())));
        unknown.forEach((file, identity) -> {
            risks.put(file, found.getOrDefault(file, List.of()));
            duck.caches().of(RISKS).put(identity, risks.get(file));
        });
        return risks;
    }

    private Map<Path, List<Risk>> risksAmong(List<Field> fields) {
        Map<Path, WriterCalendar> calendars = new OldTimes(duck)
                .calendars(fields.stream().map(Field::file).distinct().toList());
        var risks = new HashMap<Path, List<Risk>>();
        int next = 0;
        while (next < fields.size()) {
            Field root = fields.get(next++);
            WriterCalendar calendar = calendars.getOrDefault(root.file(), WriterCalendar.of(Map.of()));
            var ofFile = new ArrayList<Risk>();
            for (int index = 0; index < root.children(); index++) {
                Field column = fields.get(next);
                int start = next;
                for (int pending = 1; pending > 0; next++) {
                    Field field = fields.get(next);
                    pending += field.children() - 1;
                    if (field.kind() != Kind.PLAIN) {
                        boolean isNested = field.kind() == Kind.VARIANT && next > start;
                        ofFile.add(new Risk(
                                column.name(), index, isNested ? Kind.NESTED_VARIANT : field.kind(), calendar));
                    }
                }
            }
            risks.put(root.file(), ofFile.stream().filter(Risk::isReal).toList());
        }
        return risks;
    }

    /** Those of the files that have a risk. A damaged file has none: the query may well skip it, and otherwise fails itself. */
    private List<Field> fields(List<Path> files) {
        if (files.isEmpty()) {
            return List.of();
        }
        duck.checkCancelled();
        Sql query = Sql.of("""
                SELECT file_name, name, num_children,
                  CASE WHEN precision > 38 THEN 'WIDE_DECIMAL' WHEN duckdb_type = 'VARIANT' THEN 'VARIANT'
                         WHEN type = 'INT96' THEN 'INT96'
                         WHEN duckdb_type = 'DATE' OR duckdb_type LIKE 'TIMESTAMP%' THEN 'DATE_OR_TIMESTAMP' ELSE 'PLAIN' END AS kind
                FROM parquet_schema(?)
                QUALIFY bool_or(kind <> 'PLAIN') OVER (PARTITION BY file_name)
                ORDER BY file_name, column_id
                """, ParquetFiles.list(files));
        try {
            return duck.queryApart(
                    query,
                    row -> new Field(
                            Path.of(row.getString(1)),
                            row.getString(2),
                            row.getInt(3),
                            Kind.valueOf(row.getString(4))));
        } catch (GrowlerException e) {
            int half = files.size() / 2;
            return half == 0
                    ? List.of()
                    : Stream.concat(
                                    fields(files.subList(0, half)).stream(),
                                    fields(files.subList(half, files.size())).stream())
                            .toList();
        }
    }
}
