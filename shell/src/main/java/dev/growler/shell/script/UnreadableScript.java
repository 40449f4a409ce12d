package dev.growler.shell.script;

import java.io.IOException;

/** A script that cannot be opened or decoded. The message starts with its name. */
public final class UnreadableScript extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnreadableScript(String place, String problem) {
        super(place + ": " + problem);
    }

    UnreadableScript(String place, IOException cause) {
        super(place + ": " + cause.getMessage(), cause);
    }
}
