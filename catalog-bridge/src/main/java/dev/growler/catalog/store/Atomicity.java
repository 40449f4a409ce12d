package dev.growler.catalog.store;

/** What a catalog can commit at once. */
public enum Atomicity {
    /** Tables, views and schemas, in any number. */
    EVERYTHING("anything at once"),
    /** Changes to several tables that it has, or else as {@link #ONE_TABLE}. */
    TABLE_CHANGES("changes to several tables at once, but creates, renames or drops only one at a time"),
    /** One table or view. Several drops, or several new schemas, are made one by one, as a repeat would finish them. */
    ONE_TABLE("one table at a time");

    private final String words;

    Atomicity(String words) {
        this.words = words;
    }

    /** What follows "it commits". */
    public String words() {
        return words;
    }
}
