package dev.growler.catalog.change;

/** A change that makes a snapshot without data work, and gets the connection's label on its way to the transaction. */
public interface LabelledChange extends TableChange {
    TableChange labelled(SnapshotLabel label);
}
