package dev.growler.spi.store;

import dev.growler.spi.Addon;
import org.apache.iceberg.io.FileIO;

/** Makes the storage for one kind of object store. */
public interface StoreOpener extends Addon {
    /** The caller gives it its properties. */
    FileIO open();
}
