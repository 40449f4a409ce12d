package dev.growler.catalog.storage;

import java.util.Optional;

/**
 * A file or a folder, as a listing shows it.
 *
 * @param tag changes with the content, where the store has such a thing
 */
public record FolderEntry(String location, boolean isFolder, long modifiedMillis, long size, Optional<String> tag) {
    FolderEntry(String location, boolean isFolder, long modifiedMillis, long size) {
        this(location, isFolder, modifiedMillis, size, Optional.empty());
    }

    public String name() {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
