package dev.growler.catalog.storage;

/** A file or a folder, as a listing shows it. */
public record FolderEntry(String location, boolean isFolder, long modifiedMillis) {
    public String name() {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
