package dev.growler.cluster;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.cluster.task.InputSplit;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.files.SourceFiles;
import dev.growler.executor.worker.JobRunner;
import dev.growler.formats.FileInspection;
import dev.growler.formats.FileSlice;
import dev.growler.formats.LocalReader;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.planner.plan.RowAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Has tasks look at a load's files, and later read them. The driver only lists them, and settles their types. */
final class DistributedReader implements FileReader {
    private final LocalReader local;

    private final JobRunner jobRunner;
    private final QueryInputs queryInputs;
    private final Workspace workspace;

    /** A load asks again for each of its tables. */
    private final Map<List<Object>, List<FileInspection>> findings = new HashMap<>();

    private int loads;
    private boolean used;

    DistributedReader(LocalReader local, JobRunner jobRunner, QueryInputs queryInputs, Workspace workspace) {
        this.local = local;

        this.jobRunner = jobRunner;
        this.queryInputs = queryInputs;
        this.workspace = workspace;
    }

    /** Whether the statement is a load of files or messages. */
    boolean isUsed() {
        return used;
    }

    @Override
    public Map<List<String>, Presence> presence(
            Path file, FileOptions options, Set<List<String>> paths, Supplier<Map<Long, Integer>> rowsByLine) {
        return local.presence(file, options, paths, rowsByLine);
    }

    @Override
    public List<Fingerprint> checksums(List<Path> files) {
        List<FileSlice> slices = slices(files, FileOptions.NONE, Optional.empty());
        if (bytes(slices) <= jobRunner.share()) {
            return local.checksums(files);
        }
        return jobRunner.each("Fingerprint files", slices, bytes(slices), FileSlice::checksums).stream()
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Input read(Request request) {
        used = true;
        List<FileSlice> slices = slices(request.files(), request.options(), request.unwanted());
        if (bytes(slices) <= jobRunner.share() || !local.files().canLend(request.files())) {
            return local.read(request);
        }
        List<FileInspection> found = findings.computeIfAbsent(
                List.of(request.files(), request.options(), request.unwanted()),
                key -> jobRunner.each("Find the files' types", slices, bytes(slices), inspection(local.isCareful())));
        FileInspection.Settled settled = FileInspection.settle(found, request, workspace.duck());
        if (settled.input().provisional()) {
            local.files().noteSampled();
        }
        var files = new QueryInput.Files(
                RowAddress.HIDDEN + "_files" + loads++,
                workspace.duck().describe(settled.input().query()),
                IntStream.range(0, slices.size())
                        .mapToObj(i -> new InputSplit.OfFiles(
                                slices.get(i), settled.typing(), found.get(i).isSampled()))
                        .toList());
        files.defineStandIn(workspace);
        queryInputs.noteAway(files);
        return settled.input().with(Sql.of("FROM ?", Sql.name(files.marker())));
    }

    @Override
    public Input read(List<Messages> messages, Request request) {
        used = true;
        return local.read(messages, request);
    }

    private static JobRunner.Job<FileSlice, FileInspection> inspection(boolean careful) {
        return (slice, workspace) -> slice.inspect(careful, workspace);
    }

    private List<FileSlice> slices(List<Path> files, FileOptions options, Optional<Unwanted> unwanted) {
        return JobRunner.runs(
                        files.stream().map(local.files()::addressOf).toList(),
                        SourceFiles.Address::size,
                        jobRunner.share(),
                        QueryInput.MOST_FILES)
                .stream()
                .map(addresses -> new FileSlice(addresses, local.files().io(), options, unwanted))
                .toList();
    }

    private static long bytes(List<FileSlice> slices) {
        return slices.stream().mapToLong(FileSlice::bytes).sum();
    }
}
