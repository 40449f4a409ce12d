package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.Serializable;
import org.apache.iceberg.util.LocationUtil;

/** The move of a folder, which the absolute locations in Iceberg's files know nothing of. */
public record Relocation(String from, String to) implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Where a file lies now. One outside the folder has stayed where it was. */
    public String apply(String location) {
        // A copy may lie inside its original.
        if (Locations.below(from, to).isPresent()
                && Locations.below(to, location).isPresent()) {
            return location;
        }
        return Locations.below(from, location)
                .map(rest -> LocationUtil.stripTrailingSlash(to) + rest)
                .orElse(location);
    }

    /** Whether a table's folder came along, and is no mere link to files that the original uses too. */
    public boolean carries(String folder) {
        var paths = new RealPaths();
        String root = paths.of(to);
        return Locations.below(to, apply(folder)).isPresent()
                && TableFolders.usual(apply(folder)).stream()
                        .allMatch(usual -> RealPaths.isAtOrInside(paths.of(usual), root));
    }

    public GrowlerException refusal() {
        return new GrowlerException(
                SqlState.READ_ONLY,
                "This warehouse was moved or copied from %s, and its tables still point there, so it can only be read. CALL relocate(), in a transaction of its own, makes it writable"
                        .formatted(Locations.canonical(from)));
    }
}
