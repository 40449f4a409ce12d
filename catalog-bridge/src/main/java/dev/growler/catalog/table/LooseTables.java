package dev.growler.catalog.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.RelocatedFileIO;
import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    private static final Pattern HINT = Pattern.compile("(\\d+)(-.*)?");

    private LooseTables() {}

    /** Asks no catalog, so a folder must show by itself which metadata file counts. */
    public static TableVersion open(FileIO io, String location) {
        return open(io, location, folder -> Set.of());
    }

    public static TableVersion open(FileIO io, String location, Function<String, Set<String>> catalogs) {
        String given = Locations.absolute(location);
        boolean isFolder = LocalPaths.isLocal(given)
                ? Files.isDirectory(LocalPaths.path(given))
                : !given.matches(".*\\.json(\\.gz)?");
        String file = isFolder ? current(io, given, catalogs) : given;
        TableMetadata metadata = read(io, file);

        // With a metadata path of its own, the file tells nothing of where the table lies.
        String folder = file.substring(0, file.lastIndexOf('/'));
        boolean isInTable = folder.endsWith("/metadata")
                && !metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION);
        String root = isInTable ? folder.substring(0, folder.lastIndexOf('/')) : metadata.location();
        return new TableVersion(
                TableIdentifier.of(location), metadata, new RelocatedFileIO(io, relocation(metadata.location(), root)));
    }

    /** The file that a catalog has committed or, if no catalog knows the folder, the one that its writer has marked. */
    private static String current(FileIO io, String table, Function<String, Set<String>> catalogs) {
        Listing listing = Listing.of(io, table);
        if (listing.versions().isEmpty()) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_TABLE,
                    "There is no Iceberg table in " + Locations.canonical(table) + ": it has no metadata file");
        }
        if (listing.commitsByRenaming()) {
            return choose(table, listing);
        }
        Set<String> committed = catalogs.apply(table);
        if (committed.size() > 1) {
            throw inDoubt(
                    table,
                    "catalogs have several tables there",
                    committed.iterator().next());
        }
        if (!committed.isEmpty()) {
            return committed.iterator().next();
        }
        String file = choose(table, listing);
        if (!listing.hintHolds()) {
            throw inDoubt(
                    table,
                    "no SQL catalog or version hint says which was committed, and the newest may be a crashed writer's. Read the table through its catalog, if it has one",
                    file);
        }
        return file;
    }

    /** The table in a folder, unless it is a copy of one that lies elsewhere. */
    public static Optional<TableMetadata> find(FileIO io, String folder) {
        return Optional.of(Listing.of(io, folder))
                .filter(listing -> !listing.versions().isEmpty())
                .map(listing -> read(io, choose(folder, listing)))
                .filter(table -> Locations.canonical(table.location()).equals(Locations.canonical(folder)));
    }

    /** Reads a metadata file, and names it if it cannot. */
    public static TableMetadata read(FileIO io, String location) {
        try {
            return TableMetadataParser.read(io, location);
        } catch (NotFoundException e) {
            throw new GrowlerException(SqlState.IO_ERROR, String.valueOf(e.getMessage()), e);
        } catch (GrowlerException e) {
            throw e;
        } catch (RuntimeException e) {
            if (RemoteFailures.about(e).isPresent()) {
                throw new GrowlerException(SqlState.IO_ERROR, "Cannot read " + location + ": " + e.getMessage(), e);
            }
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

    /** A table's metadata files by their versions, and the version that its hint names. */
    private record Listing(
            NavigableMap<BigInteger, List<String>> versions,
            @Nullable BigInteger hinted) {
        static Listing of(FileIO io, String table) {
            String folder = table + "/metadata";
            var versions = new TreeMap<BigInteger, List<String>>();
            String hinted = "";
            for (FolderEntry file : Folders.of(io).list(folder).stream()
                    .sorted(Comparator.comparing(FolderEntry::location))
                    .toList()) {
                Matcher name = METADATA_FILE.matcher(file.name());
                if (name.matches()) {
                    versions.computeIfAbsent(new BigInteger(name.group(1)), version -> new ArrayList<>())
                            .add(file.location());
                } else if (file.name().equals("version-hint.text")) {
                    hinted = text(io, file.location()).strip();
                }
            }
            // Some writers give the file's name as the hint.
            Matcher hint = HINT.matcher(hinted);
            return new Listing(versions, hint.matches() ? new BigInteger(hint.group(1)) : null);
        }

        boolean hintHolds() {
            return hinted != null && versions.containsKey(hinted);
        }

        /** A file gets a name such as v7 by its commit, so each one counts. */
        boolean commitsByRenaming() {
            return versions.lastEntry().getValue().get(0).matches(".*/v[^/]*");
        }
    }

    private static String text(FileIO io, String location) {
        try (InputStream stored = io.newInputFile(location).newStream()) {
            return new String(stored.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + location, e);
        }
    }

    /** The file that the version hint names or, without one, the highest version, as long as that is beyond doubt. */
    private static String choose(String table, Listing listing) {
        NavigableMap<BigInteger, List<String>> versions = listing.versions();
        BigInteger hinted = listing.hinted();
        // A hint may lag behind, as it is written after the commit; a later vN file is a commit too.
        boolean hintHolds = listing.hintHolds() && !listing.commitsByRenaming();
        List<String> candidates =
                hintHolds ? versions.get(hinted) : versions.lastEntry().getValue();
        // A table that was dropped and made again has left two files of its first version.
        boolean isShared = hinted == null && versions.firstEntry().getValue().size() > 1;
        if (requireNonNull(candidates).size() > 1 || isShared) {
            throw inDoubt(table, "two have the same version", candidates.get(0));
        }
        return candidates.get(0);
    }

    private static GrowlerException inDoubt(String table, String reason, String example) {
        return new GrowlerException(
                SqlState.INVALID_ARGUMENT,
                "Cannot tell which metadata file in %s is the current one: %s. Name the file, as in %s"
                        .formatted(Locations.canonical(table), reason, Locations.canonical(example)));
    }
}
