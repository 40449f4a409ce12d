package dev.growler.formats.rows;

import dev.growler.formats.source.FileReader.Presence;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tells whether some chosen rows of a JSON file, none of which has a value for a field, have its key. */
public final class FieldPresence {
    private final Map<Long, Integer> chosen;
    private final Map<List<String>, Presence> found = new HashMap<>();

    /** What starts on the line that is being read. */
    private final List<RawValue> objects = new ArrayList<>();

    private long line = -1;

    private FieldPresence(Set<List<String>> paths, Map<Long, Integer> chosen) {
        this.chosen = chosen;
        paths.forEach(path -> found.put(path, Presence.ABSENT));
    }

    /** Takes how many of the chosen rows start on each line. */
    public static Map<List<String>, Presence> of(
            RowFile file, Set<List<String>> paths, Map<Long, Integer> chosen, Runnable checkCancelled)
            throws IOException {
        var presence = new FieldPresence(paths, chosen);
        file.read(row -> {
            checkCancelled.run();
            presence.add(row);
            return true;
        });
        presence.endLine();
        return presence.found;
    }

    private void add(Row row) {
        if (row.line() != line) {
            endLine();
            line = row.line();
        }
        if (row instanceof Row.Good good && chosen.containsKey(line)) {
            objects.add(good.fields());
        }
    }

    private void endLine() {
        if (!objects.isEmpty()) {
            found.replaceAll((path, before) -> {
                Presence here = before == Presence.PRESENT ? before : onLine(path);
                return here.compareTo(before) > 0 ? here : before;
            });
            objects.clear();
        }
    }

    /** A line may also hold other rows, in an array or in an envelope's list. A real value is surely one of theirs. */
    private Presence onLine(List<String> path) {
        Stream<RawValue> holders = objects.stream();
        for (String key : path.subList(0, path.size() - 1)) {
            holders = holders.flatMap(holder -> at(holder, key))
                    .flatMap(value -> value instanceof RawValue.Items list ? list.items().stream() : Stream.of(value));
        }
        List<RawValue> rows = holders.toList();
        List<RawValue> values =
                rows.stream().flatMap(row -> at(row, path.get(path.size() - 1))).toList();
        if (!values.isEmpty() && rows.size() - values.size() < chosen.getOrDefault(line, 0)) {
            return Presence.PRESENT;
        }
        return values.stream().anyMatch(FieldPresence::isBlank) ? Presence.UNKNOWN : Presence.ABSENT;
    }

    private static Stream<RawValue> at(RawValue object, String key) {
        return object instanceof RawValue.Fields fields && fields.names().contains(key)
                ? Stream.of(fields.values().get(fields.names().indexOf(key)))
                : Stream.empty();
    }

    private static boolean isBlank(RawValue value) {
        return value == RawValue.Absent.NULL
                || (value instanceof RawValue.Scalar scalar && scalar.bare().isEmpty())
                || (value instanceof RawValue.Fields object
                        && object.values().stream().allMatch(FieldPresence::isBlank));
    }
}
