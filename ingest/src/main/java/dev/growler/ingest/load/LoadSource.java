package dev.growler.ingest.load;

import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Query;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Where a load's rows come from. It is asked for them once for each table. */
sealed interface LoadSource permits LoadSource.OfFiles, LoadSource.OfPipes, LoadSource.OfQuery, TopicSource {
    /** Comes first, with the tables that are to get every row. */
    default void start(List<TableLoader> tables) {}

    /** Comes first where the rows name their tables, and gives what records its progress once those are known, if anything has to. */
    default Function<List<TableIdentifier>, Optional<TableLoad>> startRouted(
            Identifier column, Function<Name, TableLoader> loaders, Rejects rejects) {
        return fed -> Optional.empty();
    }

    /** What a table has not had. */
    PendingInput select(Optional<TableVersion> table);

    /** Everything, for reading only. */
    PendingInput all();

    Input read(PendingInput selection, WantedTypes wanted, boolean widen, Optional<FileReader.Unwanted> unwanted);

    /** Whether its patterns match no file, which {@code allow_missing} lets pass. */
    default boolean isMissing() {
        return false;
    }

    /** The files of a selection, if they lie in folders. */
    default List<FoundFile> filesOf(PendingInput chosen) {
        return List.of();
    }

    /** Where one of a selection's files is read. */
    default Path pathOf(String file) {
        return Path.of(file);
    }

    /** What it adds to snapshots' summaries. */
    default Map<String, String> summary() {
        return Map.of();
    }

    /** Whether its SQL may name tables. */
    boolean readsTables();

    /** A query that several tables share runs once. */
    static LoadSource of(
            CopyInto.Source source,
            List<String> patterns,
            LoadOptions options,
            boolean isShared,
            Staging staging,
            LoadContext context) {
        if (source instanceof CopyInto.Files files) {
            try {
                if (patterns.stream().anyMatch(context.files()::isPipe)) {
                    return OfPipes.of(patterns, options, context);
                }

                return new OfFiles(
                        new FileSet(context.files().find(patterns, options.allowMissing()), context),
                        options,
                        context.reader());
            } catch (GrowlerException e) {
                throw e.at(files.paths().offset());
            }
        }
        return new OfQuery(context.sql(((Query) source).text()), options, isShared, staging, context);
    }

    /** Files and objects, which a table records as loaded. */
    record OfFiles(FileSet files, LoadOptions options, FileReader reader) implements LoadSource {
        @Override
        public PendingInput select(Optional<TableVersion> table) {
            return PendingInput.of(files, table, options);
        }

        @Override
        public PendingInput all() {
            return new PendingInput(files.worthReading(files.names()), List.of(), 0, LoadNote.NONE, false);
        }

        @Override
        public boolean isMissing() {
            return files.names().isEmpty();
        }

        @Override
        public Path pathOf(String file) {
            return files.get(file).path();
        }

        @Override
        public List<FoundFile> filesOf(PendingInput chosen) {
            return chosen.files().stream().map(files::get).toList();
        }

        @Override
        public Input read(
                PendingInput chosen, WantedTypes wanted, boolean widen, Optional<FileReader.Unwanted> unwanted) {
            return reader.read(new FileReader.Request(
                    filesOf(chosen).stream().map(FoundFile::path).toList(), options.files(), wanted, widen, unwanted));
        }

        @Override
        public boolean readsTables() {
            return false;
        }
    }

    /** A pipe has other rows each time, so only a load id can tell a repeat. */
    record OfPipes(List<String> pipes, LoadOptions options, LoadContext context) implements LoadSource {
        static OfPipes of(List<String> paths, LoadOptions options, LoadContext context) {
            if (!paths.stream().allMatch(context.files()::isPipe)) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "A load takes either pipes or files, as only files are recorded as loaded");
            }
            return new OfPipes(paths.stream().distinct().toList(), options, context);
        }

        @Override
        public PendingInput select(Optional<TableVersion> table) {
            PendingInput byId = PendingInput.byId(table, options);
            return byId.isRepeat() ? byId : new PendingInput(pipes, List.of(), 0, byId.note(), false);
        }

        @Override
        public PendingInput all() {
            return new PendingInput(pipes, List.of(), 0, LoadNote.NONE, false);
        }

        @Override
        public Path pathOf(String pipe) {
            return context.files().copyOfPipe(pipe);
        }

        @Override
        public Input read(
                PendingInput chosen, WantedTypes wanted, boolean widen, Optional<FileReader.Unwanted> unwanted) {
            List<Path> copies =
                    chosen.files().stream().map(context.files()::copyOfPipe).toList();
            return context.reader().read(new FileReader.Request(copies, options.files(), wanted, widen, unwanted));
        }

        @Override
        public boolean readsTables() {
            return false;
        }
    }

    /** It is not run until it is needed, since a load id may make that needless. */
    final class OfQuery implements LoadSource {
        private final Sql query;
        private final LoadOptions options;
        private final boolean staged;
        private final Staging staging;
        private final LoadContext context;
        private @Nullable Input input;

        OfQuery(Sql query, LoadOptions options, boolean staged, Staging staging, LoadContext context) {
            this.query = query;
            this.options = options;
            this.staged = staged;
            this.staging = staging;
            this.context = context;
        }

        @Override
        public PendingInput select(Optional<TableVersion> table) {
            return PendingInput.byId(table, options);
        }

        @Override
        public PendingInput all() {
            return PendingInput.untracked();
        }

        @Override
        public Input read(
                PendingInput selection, WantedTypes wanted, boolean widen, Optional<FileReader.Unwanted> unwanted) {
            if (input == null) {
                Sql rows = Input.ofQuery(query, options.rejecting().isPresent());
                rows = staged
                        ? Sql.of(
                                "FROM ?", Sql.name(staging.stage(context.reads().plan(rows))))
                        : rows;
                input = new Input(
                        rows,
                        context.reads().describe(Sql.of("SELECT * EXCLUDE (?) FROM (?)", Input.HIDDEN, rows)),
                        MissingFields.NONE,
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
