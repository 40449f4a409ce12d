package dev.growler.executor.decoded;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.FileCache;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.ResourceLimits;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Source;
import dev.growler.planner.read.Reads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has one session's queries read decoded copies in place of data files, and makes the copies that have become worth their cost. */
public final class DecodedReads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DecodedReads.class);

    /** Below so many rows, finding the used columns would slow a query noticeably. */
    private static final long FEW_ROWS = 500_000;

    /** No thread reads a value from Parquet in less. A query that ends sooner, as one with LIMIT does, has not read all of its scans. */
    private static final double NANOSECONDS_A_VALUE = 3;

    /** For each reread, so many queries must have done without a copy before it gives way. Copies that do not all fit would otherwise be made again and again. */
    private static final long IDLE_QUERIES = 50;

    private final DecodedCopies copies;
    private final DecodedSettings settings;
    private final AttachedCopies attached;
    private final Decoder decoder;

    public DecodedReads(
            DecodedCopies copies, DecodedSettings settings, Duck duck, FileCache cache, Cancellation cancellation) {
        this.copies = copies;
        this.settings = settings;
        this.attached = new AttachedCopies(duck, copies::has);
        this.decoder = new Decoder(duck, cache, cancellation);
        copies.join(attached);
    }

    /**
     * Starts a query.
     *
     * @param planned the statement's scans, with their tables
     * @param usedColumns the ids for each view. A copy has its rows in an order of its own, so they must be empty if that would show
     * @param starter is given the read with its copies
     */
    public <T> T start(
            Read read,
            List<Reads.Planned> planned,
            Supplier<Optional<List<Set<Integer>>>> usedColumns,
            Function<Read, T> starter) {
        List<DecodedScan> scans = isWorthLooking(planned)
                ? usedColumns.get().map(used -> scans(read, planned, used)).orElse(List.of())
                : List.of();
        return scans.isEmpty() ? starter.apply(read) : attached.use(() -> startWithCopies(read, scans, starter));
    }

    private <T> T startWithCopies(Read read, List<DecodedScan> scans, Function<Read, T> starter) {
        copies.countQuery();
        boolean mayDecode = copies.rereads()
                        .isRepeated(scans.stream()
                                .collect(Collectors.toMap(DecodedScan::uuid, DecodedScan::columns, Rereads::union)))
                || settings.rereads() == 0;
        var sources = new IdentityHashMap<Source, Source>();
        var undecoded = new ArrayList<DecodedScan>();
        for (DecodedScan scan : scans) {
            if (mayDecode) {
                decodeIfDue(scan, bestCopy(scan).map(scan::without).orElse(scan));
            }
            Optional<DecodedCopy> copy = bestCopy(scan).filter(attached::attach);
            DecodedScan rest = copy.map(scan::without).orElse(scan);
            copy.ifPresent(used -> {
                copies.touch(used);
                sources.put(
                        scan.scan(),
                        new Source.Decoded(used.rows(scan.files(), scan.scan()).orElseThrow(), rest.scan()));
            });
            undecoded.add(rest);
        }
        long start = System.nanoTime();
        T result = starter.apply(new Read(
                read.query(),
                read.views().stream()
                        .map(view -> view.of(sources.getOrDefault(view.source(), view.source())))
                        .toList(),
                read.pairing()));
        earn(undecoded, System.nanoTime() - start);
        return result;
    }

    /** Whether a query that reads copies may have failed through them. */
    public static boolean mayHaveCaused(GrowlerException failure) {
        return failure.state() == SqlState.IO_ERROR || failure.getMessage().contains(DecodedCopy.LACKS_COLUMN);
    }

    /** Deletes the copies of all sessions. */
    public void clear() {
        copies.clear();
    }

    @Override
    public void close() {
        copies.leave(attached);
    }

    private boolean isWorthLooking(List<Reads.Planned> planned) {
        List<Reads.Planned> eligible =
                planned.stream().filter(DecodedReads::isEligible).toList();
        return settings.size() > 0
                && !eligible.isEmpty()
                && (settings.rereads() == 0
                        || eligible.stream()
                                        .mapToLong(scan -> DecodedScan.rowsOf(scan.scan()))
                                        .sum()
                                >= FEW_ROWS
                        || eligible.stream()
                                .anyMatch(scan -> !copies.of(
                                                scan.table().metadata().uuid())
                                        .isEmpty()));
    }

    private static boolean isEligible(Reads.Planned planned) {
        return !planned.scan().addressed()
                && !planned.scan().files().isEmpty()
                && planned.table().serverPlans().isEmpty()
                && planned.table().metadata().uuid() != null
                && DecodedScan.isLocal(planned.scan());
    }

    private static List<DecodedScan> scans(Read read, List<Reads.Planned> planned, List<Set<Integer>> used) {
        var bySource = new IdentityHashMap<Source, Set<Integer>>();
        for (int i = 0; i < read.views().size(); i++) {
            bySource.merge(read.views().get(i).source(), used.get(i), Rereads::union);
        }
        return planned.stream()
                .filter(scan -> isEligible(scan) && bySource.containsKey(scan.scan()))
                .map(scan -> DecodedScan.of(
                        scan.table(),
                        scan.scan(),
                        column -> requireNonNull(bySource.get(scan.scan())).contains(column.id())))
                .filter(DecodedScan::canBeDecoded)
                .toList();
    }

    /** The copy that leaves the fewest rows to be read from data files. */
    private Optional<DecodedCopy> bestCopy(DecodedScan scan) {
        return copies.of(scan.uuid()).stream()
                .filter(copy -> copy.columns().containsAll(scan.columns())
                        && copy.rows(scan.files(), scan.scan()).isPresent())
                .min(Comparator.comparingLong(copy -> scan.without(copy).rows()));
    }

    /** If the credit of the undecoded files reaches, the copy also gets the columns that other queries read. */
    private void decodeIfDue(DecodedScan scan, DecodedScan undecoded) {
        if (undecoded.files().isEmpty()
                || !copies.rereads().canPay(undecoded.files(), scan.values(), settings.rereads())) {
            return;
        }
        long limit = Math.min(settings.size(), ResourceLimits.memoryOf(decoder.session()));
        Stream.of(StoredColumn.among(scan.scan(), copies.rereads().columnsOf(scan.uuid())::contains), scan.columns())
                .filter(columns -> columns.containsAll(scan.columns())
                        && scan.rows() * columns.size() * Long.BYTES <= room(scan, columns, limit))
                .filter(columns ->
                        copies.rereads().spend(undecoded.files(), scan.rows() * columns.size(), settings.rereads()))
                .findFirst()
                .ifPresent(columns -> decode(scan, columns, limit));
    }

    /** What the limit leaves beside the copies that are in use, except those whose place the new one takes. */
    private long room(DecodedScan scan, Set<StoredColumn> columns, long limit) {
        return limit
                - copies.bytesInUse(
                        IDLE_QUERIES * settings.rereads(),
                        copy -> !(copy.table().equals(scan.uuid()) && columns.containsAll(copy.columns())));
    }

    private void decode(DecodedScan scan, Set<StoredColumn> columns, long limit) {
        try {
            copies.add(path -> decoder.write(scan.widened(), columns, path, room(scan, columns, limit)), limit);
            LOG.info("Decoded {} columns of {}", columns.size(), scan.table().id());
        } catch (GrowlerException e) {
            decoder.session().checkCancelled();
            copies.rereads().refuse(scan.files());
            LOG.info("The columns of {} stay undecoded: {}", scan.table().id(), e.getMessage());
        }
    }

    private void earn(List<DecodedScan> scans, long nanoseconds) {
        long values = scans.stream().mapToLong(DecodedScan::values).sum();
        double read = Math.min(
                1,
                nanoseconds
                        * (double) Runtime.getRuntime().availableProcessors()
                        / NANOSECONDS_A_VALUE
                        / Math.max(1, values));
        for (DecodedScan scan : scans) {
            for (int i = 0; i < scan.files().size(); i++) {
                copies.rereads().earn(scan.files().get(i), (long) (read
                        * scan.scan().files().get(i).file().recordCount()
                        * scan.columns().size()));
            }
        }
    }
}
