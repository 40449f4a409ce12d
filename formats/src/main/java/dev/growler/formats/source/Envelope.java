package dev.growler.formats.source;

import java.util.List;
import java.util.Set;

/**
 * What a reader has to know of {@code unwrap} to make a row of each element of a list.
 *
 * @param path the keys that lead to the unwrapped field; empty if nothing is unwrapped
 * @param mentioned the folded names in the load's expressions. The envelope's other objects and lists are not repeated
 *     for each element, as they may be as large as the list itself
 */
public record Envelope(List<String> path, Set<String> mentioned) {
    public static final Envelope NONE = new Envelope(List.of(), Set.of());
}
