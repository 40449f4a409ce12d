package dev.growler.planner.layout;

import dev.growler.common.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Finds the known name that a key was probably meant to be. Users name properties freely, so it must be very close. */
public final class NearMisses {
    private NearMisses() {}

    public static Optional<String> of(String key, Collection<String> known) {
        String given = letters(key);
        return known.stream()
                .filter(name -> isClose(given, letters(name)))
                .min(Comparator.<String>comparingInt(name -> Names.distance(given, letters(name)))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** A short name is one slip away from ordinary words, as format is from formal. */
    private static boolean isClose(String given, String name) {
        int slips = name.length() < 8 ? 0 : name.length() < 12 ? 1 : 2;
        return Math.abs(given.length() - name.length()) <= slips && Names.distance(given, name) <= slips;
    }

    private static String letters(String name) {
        return Names.fold(name).replaceAll("[-_.\\s]", "");
    }
}
