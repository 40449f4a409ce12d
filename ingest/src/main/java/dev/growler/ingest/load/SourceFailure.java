package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A failure to plan a load, with the files that caused it. The steps that fail see only columns, and so cannot name those. */
final class SourceFailure extends GrowlerException {
    private static final long serialVersionUID = 1L;

    /** The failures that a source's names and types can cause. A reader's failures are others, and name their own file. */
    private static final Set<SqlState> OF_COLUMNS = EnumSet.of(
            SqlState.UNKNOWN_COLUMN,
            SqlState.TYPE_MISMATCH,
            SqlState.INVALID_NAME,
            SqlState.ALREADY_EXISTS,
            SqlState.INVALID_DEFINITION,
            SqlState.NOT_SUPPORTED);

    private SourceFailure(String files, GrowlerException cause) {
        super(cause.state(), "Cannot load %s. %s".formatted(files, cause.getMessage()), cause);
        cause.offset().ifPresent(this::at);
    }

    /** It is the failure itself if there are no files, or if it names some already. */
    static GrowlerException of(List<String> files, GrowlerException failure) {
        return files.isEmpty() || failure instanceof SourceFailure
                ? failure
                : new SourceFailure(describe(files), failure);
    }

    /** The first of the files, and the number of the others. */
    static String describe(List<String> files) {
        return switch (files.size()) {
            case 0 -> "the source";
            case 1 -> files.get(0);
            default -> "%s and %d more".formatted(files.get(0), files.size() - 1);
        };
    }

    /** Runs a step, and names the files if it fails over their columns. */
    static void naming(List<String> files, Runnable step) {
        try {
            step.run();
        } catch (GrowlerException e) {
            throw OF_COLUMNS.contains(e.state()) ? of(files, e) : e;
        }
    }
}
