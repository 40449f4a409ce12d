package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RelocatedFileIO;
import dev.growler.catalog.storage.Relocation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Opens a table by its folder or its metadata file, with no catalog. It is read where it lies, and cannot be changed. */
public final class LooseTables {
    private static final Pattern METADATA_FILE = Pattern.compile("v?(\\d+)(-.*)?\\.(gz\\.)?metadata\\.json(\\.gz)?");

    private LooseTables() {}

    public static TableVersion open(String location) {
        Path path = LocalPaths.path(location).toAbsolutePath().normalize();
        Path file = Files.isDirectory(path) ? latest(path) : path;
        FileIO io = new LocalFileIO();
        TableMetadata metadata = read(io, LocalPaths.location(file));
        Path folder = requireNonNull(file.getParent());
        // With a metadata path of its own, the file tells nothing of where the table lies.
        boolean isInTable = folder.endsWith("metadata")
                && !metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION);
        String root = isInTable ? LocalPaths.location(requireNonNull(folder.getParent())) : metadata.location();
        return new TableVersion(
                TableIdentifier.of(location), metadata, new RelocatedFileIO(io, relocation(metadata.location(), root)));
    }

    /** Reads a metadata file, and names it if it cannot. */
    public static TableMetadata read(FileIO io, String location) {
        try {
            return TableMetadataParser.read(io, location);
        } catch (NotFoundException e) {
            throw new GrowlerException(SqlState.IO_ERROR, String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            String reason = e instanceof UncheckedIOException ? "it is damaged" : e.getMessage();
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "The file %s is not metadata that can be read: %s".formatted(location, reason),
                    e);
        }
    }

    /** Relative locations start from some working folder, which the place of the table gives away. */
    private static Relocation relocation(String stored, String actual) {
        boolean isRelative =
                LocalPaths.isLocal(stored) && !LocalPaths.path(stored).isAbsolute();
        String tail = "/" + LocationUtil.stripTrailingSlash(stored);
        return isRelative && actual.endsWith(tail)
                ? new Relocation(".", actual.substring(0, actual.length() - tail.length()))
                : new Relocation(stored, actual);
    }

    /** The file that the version hint names or, without one, the highest version, as long as that is beyond doubt. */
    private static Path latest(Path table) {
        Path folder = table.resolve("metadata");
        var versions = new TreeMap<BigInteger, List<Path>>();
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            files.sorted().forEach(file -> {
                Matcher name = METADATA_FILE.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    versions.computeIfAbsent(new BigInteger(name.group(1)), version -> new ArrayList<>())
                            .add(file);
                }
            });
            Path hint = folder.resolve("version-hint.text");
            String hinted = Files.exists(hint) ? Files.readString(hint).strip() : "";
            return choose(table, versions, hinted.matches("\\d+") ? new BigInteger(hinted) : null);
        } catch (IOException e) {
            throw Disk.failure("read", folder, e);
        }
    }

    private static Path choose(Path table, NavigableMap<BigInteger, List<Path>> versions, @Nullable BigInteger hinted) {
        if (versions.isEmpty()) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_TABLE, "There is no Iceberg table in " + table + ": it has no metadata file");
        }
        // A hint may lag behind, as it is written after the commit; a later vN file is a commit too.
        boolean hintHolds = hinted != null
                && versions.containsKey(hinted)
                && !String.valueOf(versions.lastEntry().getValue().get(0).getFileName())
                        .startsWith("v");
        List<Path> candidates =
                hintHolds ? versions.get(hinted) : versions.lastEntry().getValue();
        // A table that was dropped and made again has left two files of its first version.
        boolean isShared = hinted == null && versions.firstEntry().getValue().size() > 1;
        if (requireNonNull(candidates).size() > 1 || isShared) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot tell which metadata file in %s is the current one: name the file, as in %s"
                            .formatted(table, candidates.get(0)));
        }
        return candidates.get(0);
    }
}
