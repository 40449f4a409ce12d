package dev.growler.shell;

import dev.growler.shell.io.Streams;
import java.util.function.ToIntFunction;

/** The command line for a program that loads it by name, and ends the process itself. It gives the exit status. */
public final class Embedded implements ToIntFunction<String[]> {
    @Override
    public int applyAsInt(String[] arguments) {
        return Main.run(arguments, Streams.system());
    }
}
