package dev.growler.formats;

import dev.growler.formats.source.FileReader;

/** Data work that can also divide the reading of a load's files among other processes. */
public interface DividedReading {
    FileReader divide(LocalReader local);
}
