package dev.growler.executor.input.types;

import dev.growler.executor.input.value.Labels;
import dev.growler.executor.input.value.Limits;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been seen at one place of the rows: in a column, a field, or the items of a list. */
final class Profile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final Tally tally = new Tally();
    private final Map<String, Profile> fields = new LinkedHashMap<>();
    private final Map<String, Profile> fieldsByLabel = new HashMap<>();
    private final BitSet files = new BitSet();
    private @Nullable Profile items;
    private @Nullable Profile pooled;
    private boolean objects;

    Profile(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    Tally tally() {
        return tally;
    }

    Collection<Profile> fields() {
        return fields.values();
    }

    Optional<Profile> items() {
        return Optional.ofNullable(items);
    }

    /** The numbers of the files that have it, if only as NULL. */
    BitSet files() {
        return files;
    }

    Optional<Profile> field(String label) {
        return Optional.ofNullable(fields.get(Labels.key(label)));
    }

    boolean hasObjects() {
        return objects;
    }

    /** Whether its objects had too many different keys to keep them apart. */
    boolean isPooled() {
        return pooled != null;
    }

    boolean knows(String label) {
        return pooled != null || fieldsByLabel.containsKey(label);
    }

    void markObject() {
        objects = true;
    }

    Profile openItems() {
        if (items == null) {
            items = new Profile("element");
        }
        return items;
    }

    Profile openField(String label) {
        return pooled != null
                ? pooled
                : fieldsByLabel.computeIfAbsent(
                        label,
                        key -> fields.computeIfAbsent(Labels.key(label), same -> new Profile(Labels.name(label))));
    }

    /** Gives up telling the fields apart, so that memory stays bounded. */
    void pool() {
        pooled = values();
        fields.clear();
        fieldsByLabel.clear();
    }

    /** All its fields taken together, as the values of a map. */
    Profile values() {
        if (pooled != null) {
            return pooled;
        }
        var values = new Profile("value");
        fields().forEach(values::add);
        return values;
    }

    /** Pools wherever one survey of all the rows would have. */
    void poolCrowded() {
        if (fields.size() > Limits.STRUCT_FIELDS) {
            pool();
        }
        below().forEach(Profile::poolCrowded);
    }

    void add(Profile other) {
        tally.add(other.tally);
        objects |= other.objects;
        other.items().ifPresent(theirs -> openItems().add(theirs));
        if (other.pooled != null) {
            pool();
            values().add(other.pooled);
        }
        other.fields().forEach(field -> openField(field.name).add(field));
    }

    /** Its own tally and all those below it. */
    Stream<Tally> tallies() {
        return Stream.concat(Stream.of(tally), below().flatMap(Profile::tallies));
    }

    private Stream<Profile> below() {
        return Stream.of(fields().stream(), items().stream(), Stream.ofNullable(pooled))
                .flatMap(some -> some);
    }
}
