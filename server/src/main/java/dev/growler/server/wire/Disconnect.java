package dev.growler.server.wire;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.util.Optional;

/** Ends a connection. It is no {@link GrowlerException}, so that nothing takes it for the failure of one statement. */
public final class Disconnect extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The client has gone. */
    public Disconnect(IOException cause) {
        super(cause);
    }

    /** The client is to be told the reason. */
    public Disconnect(GrowlerException reason) {
        super(reason);
    }

    public Disconnect(SqlState state, String message) {
        this(new GrowlerException(state, message));
    }

    public Optional<GrowlerException> reason() {
        return getCause() instanceof GrowlerException reason ? Optional.of(reason) : Optional.empty();
    }
}
