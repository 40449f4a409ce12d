package dev.growler.catalog.embedded;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.Relocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Notices that a warehouse folder has been moved or copied. Its catalog then names metadata files elsewhere that lie
 * in the folder too, and as their names hold a UUID, that cannot be chance.
 */
final class Moves {
    private Moves() {}

    static Optional<Relocation> detect(Path folder, List<String> metadataLocations) {
        return metadataLocations.stream()
                .filter(location -> LocalPaths.isLocal(location)
                        && Locations.below(LocalPaths.location(folder), location)
                                .isEmpty())
                .flatMap(location -> origin(
                        folder, LocalPaths.path(location).toAbsolutePath().normalize())
                        .stream())
                .findFirst()
                .map(origin -> new Relocation(LocalPaths.location(origin), LocalPaths.location(folder)));
    }

    private static Optional<Path> origin(Path folder, Path file) {
        for (Path origin = file.getParent(); origin != null; origin = origin.getParent()) {
            if (Files.exists(folder.resolve(origin.relativize(file)))) {
                return isSame(origin, folder) ? Optional.empty() : Optional.of(origin);
            }
        }
        return Optional.empty();
    }

    /** One folder can have several paths, through links. */
    private static boolean isSame(Path one, Path other) {
        try {
            return Files.exists(one) && Files.isSameFile(one, other);
        } catch (IOException e) {
            throw Disk.failure("read", one, e);
        }
    }
}
