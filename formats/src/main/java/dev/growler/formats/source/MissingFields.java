package dev.growler.formats.source;

import java.io.Serializable;
import java.util.List;

/** Tells which files of an {@link Input} lack a field, so that loading them together is like loading each alone. */
public interface MissingFields extends Serializable {
    MissingFields NONE = path -> List.of();

    /** The files are named as in {@link Input#FILE}. A quick reading fails if it cannot tell. */
    List<String> filesWithout(List<String> path);
}
