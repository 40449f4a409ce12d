package dev.growler.spi.cluster;

import java.util.List;
import java.util.Optional;

/** A task or a stage has failed. A cluster logs the message, so a task's own reason, which may quote a secret, is in a report. */
public final class ClusterFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final List<Block> report;

    public ClusterFailure(String message, Throwable cause) {
        super(message, cause);
        this.report = List.of();
    }

    public ClusterFailure(String message, Block report) {
        super(message);
        this.report = List.of(report);
    }

    public Optional<Block> report() {
        return report.stream().findFirst();
    }
}
