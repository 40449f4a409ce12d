package dev.growler.shell.interactive;

import dev.growler.common.Secrets;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** History without credentials. */
final class MaskedHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String entry) {
        super.add(time, Secrets.mask(entry));
    }
}
