package dev.growler.planner.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Query;
import dev.growler.planner.statement.PlanContext;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a load's rows come from. It is asked for them once for each table. */
sealed interface Origin {
    /** Each file's fingerprint, by its path and in order. A query has none. */
    Map<String, String> files();

    /** The rows of some of its files. */
    Input read(
            Collection<String> files, FileReader.Wanted wanted, boolean widen, Optional<FileReader.Unwanted> unwanted);

    /** Whether its SQL may name tables. */
    boolean readsTables();

    /** A query that several tables share runs once. */
    static Origin of(
            CopyInto.Source source, LoadOptions options, boolean isShared, Staging staging, PlanContext context) {
        if (source instanceof CopyInto.Files files) {
            try {
                List<Path> paths = context.probe().files().find(context.constantList(files.paths()));
                Iterator<String> fingerprints =
                        context.probe().fingerprints(paths).iterator();
                var found = new LinkedHashMap<String, String>();
                var named = new HashMap<String, Path>();
                for (Path path : paths) {
                    String name = context.probe().files().nameOf(path);
                    found.put(name, fingerprints.next());
                    named.put(name, path);
                }
                return new OfFiles(
                        found, named, options.files(), context.probe().files());
            } catch (GrowlerException e) {
                throw e.at(files.paths().offset());
            }
        }
        return new OfQuery(
                context.sql(((Query) source).text()), options.rejecting().isPresent(), isShared, staging, context);
    }

    record OfFiles(Map<String, String> files, Map<String, Path> paths, FileOptions options, FileReader reader)
            implements Origin {
        @Override
        public Input read(
                Collection<String> chosen,
                FileReader.Wanted wanted,
                boolean widen,
                Optional<FileReader.Unwanted> unwanted) {
            return reader.read(new FileReader.Request(
                    chosen.stream().map(name -> requireNonNull(paths.get(name))).toList(),
                    options,
                    wanted,
                    widen,
                    unwanted));
        }

        @Override
        public boolean readsTables() {
            return false;
        }
    }

    /** It is not run until it is needed, since a load id may make that needless. */
    final class OfQuery implements Origin {
        private final Sql query;
        private final boolean numbered;
        private final boolean staged;
        private final Staging staging;
        private final PlanContext context;
        private @Nullable Input input;

        OfQuery(Sql query, boolean numbered, boolean staged, Staging staging, PlanContext context) {
            this.query = query;
            this.numbered = numbered;
            this.staged = staged;
            this.staging = staging;
            this.context = context;
        }

        @Override
        public Map<String, String> files() {
            return Map.of();
        }

        @Override
        public Input read(
                Collection<String> files,
                FileReader.Wanted wanted,
                boolean widen,
                Optional<FileReader.Unwanted> unwanted) {
            if (input == null) {
                Sql rows = Input.ofQuery(query, numbered);
                rows = staged
                        ? Sql.of(
                                "FROM ?", Sql.name(staging.stage(context.reads().plan(rows))))
                        : rows;
                input = new Input(
                        rows,
                        context.reads().describe(Sql.of("SELECT * EXCLUDE (?) FROM (?)", Input.HIDDEN, rows)),
                        Gaps.NONE,
                        false,
                        List.of());
            }
            return input;
        }

        @Override
        public boolean readsTables() {
            return !staged;
        }
    }
}
