package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The files of a load, by their names. An object with an ETag is fetched only if that cannot tell what it holds. */
final class FileSet {
    private final LoadContext context;
    private final Map<String, FoundFile> files = new LinkedHashMap<>();
    private final Map<String, Fingerprint> tags = new HashMap<>();
    private final Map<String, Fingerprint> checksums = new HashMap<>();

    FileSet(List<FoundFile> found, LoadContext context) {
        this.context = context;
        for (FoundFile file : found) {
            files.putIfAbsent(file.name(), file);
            context.files().tagOf(file.path()).ifPresent(tag -> tags.put(file.name(), tag));
        }
        addChecksums(names().stream().filter(name -> !tags.containsKey(name)).toList());
    }

    List<String> names() {
        return List.copyOf(files.keySet());
    }

    FoundFile get(String name) {
        return requireNonNull(files.get(name));
    }

    boolean hasBytes(String name) {
        return known(name).size() > 0;
    }

    /** Empty files are left out, unless there are no others. */
    List<String> worthReading(List<String> names) {
        List<String> filled = names.stream().filter(this::hasBytes).toList();
        return filled.isEmpty() ? names : filled;
    }

    /** Those of the files that still have the content for which these fingerprints were taken. */
    Set<String> unchanged(Map<String, Fingerprint> recorded) {
        List<String> sameSize = recorded.keySet().stream()
                .filter(name ->
                        requireNonNull(recorded.get(name)).size() == known(name).size())
                .toList();
        addChecksums(sameSize.stream()
                .filter(name -> !hasVersion(name, requireNonNull(recorded.get(name))))
                .toList());
        return sameSize.stream()
                .filter(name -> isUnchanged(name, requireNonNull(recorded.get(name))))
                .collect(Collectors.toSet());
    }

    /** Whether a file has the ETag or, without one, the checksum that it was recorded with. */
    boolean hasVersion(String name, Fingerprint recorded) {
        return known(name).version().equals(recorded.version());
    }

    /** What a record is to say of these files. */
    Map<String, Fingerprint> fingerprints(Collection<String> names) {
        addChecksums(names);
        return names.stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> known(name)
                                .withChecksum(Optional.of(checksum(name)).filter(sum -> tags.containsKey(name)))));
    }

    private boolean isUnchanged(String name, Fingerprint recorded) {
        if (hasVersion(name, recorded)) {
            return true;
        }
        return tags.containsKey(name)
                && recorded.checksum().map(checksum(name)::equals).orElseGet(() -> hadTag(name, recorded.version()));
    }

    /** For a record that has only an ETag. To load the same bytes again would undo the later changes to their rows. */
    private boolean hadTag(String name, String earlier) {
        Path copy = get(name).path();
        context.files().fetch(List.of(copy));
        return switch (new ETags(copy, known(name).size())
                .compare(earlier, known(name).version())) {
            case SAME -> true;
            case CHANGED -> false;
            case UNKNOWN ->
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "Cannot tell whether %s has changed since it was loaded: it has the same size and another ETag, and no checksum was recorded. If it has, load it alone with force = true. If not, append it alone with force = true, source_filter = (false)"
                                .formatted(name));
        };
    }

    private Fingerprint known(String name) {
        return requireNonNull(tags.getOrDefault(name, checksums.get(name)));
    }

    private String checksum(String name) {
        return requireNonNull(checksums.get(name)).version();
    }

    private void addChecksums(Collection<String> names) {
        List<String> missing =
                names.stream().filter(name -> !checksums.containsKey(name)).toList();
        if (!missing.isEmpty()) {
            Iterator<Fingerprint> computed = context.reader()
                    .checksums(missing.stream().map(name -> get(name).path()).toList())
                    .iterator();
            missing.forEach(name -> checksums.put(name, computed.next()));
        }
    }
}
