package dev.growler.shell.interactive;

import dev.growler.common.Secrets;
import org.jline.reader.impl.history.DefaultHistory;

/** An entry that may hold a credential can be recalled, but is not saved. Starred out, it could be run by mistake. */
final class PrivateHistory extends DefaultHistory {
    @Override
    public boolean isPersistable(Entry entry) {
        return Secrets.mask(entry.line()).equals(entry.line());
    }
}
