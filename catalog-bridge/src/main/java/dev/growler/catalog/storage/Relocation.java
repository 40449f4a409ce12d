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
        return Locations.below(from, location)
                .map(rest -> LocationUtil.stripTrailingSlash(to) + rest)
                .orElse(location);
    }

    public GrowlerException refusal() {
        return new GrowlerException(
                SqlState.READ_ONLY,
                "This warehouse was moved or copied from %s, and its tables still point there, so it can only be read. To change a table, copy it into another warehouse with CREATE TABLE ... AS FROM iceberg_scan('its folder')"
                        .formatted(Locations.canonical(from)));
    }
}
