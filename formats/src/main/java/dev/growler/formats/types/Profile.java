package dev.growler.formats.types;

import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Limits;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been seen at one place of the rows: in a column, a field, or the items of a list. */
final class Profile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final @Nullable String key;
    private final Tally tally = new Tally();
    private final List<Profile> fields = new ArrayList<>();
    private final Map<String, Profile> fieldsByKey = new HashMap<>();
    private final Map<String, Profile> columnsByLabel = new HashMap<>();
    private final Map<String, Profile> columnsByName = new HashMap<>();
    private final BitSet files = new BitSet();
    private @Nullable Profile items;
    private @Nullable Profile pooled;
    private boolean objects;

    Profile(String name) {
        this(name, null);
    }

    private Profile(String name, @Nullable String key) {
        this.name = name;
        this.key = key;
    }

    /** The two as one: what a JSON key and a column of the same name have seen. */
    static Profile joint(Profile one, Profile other) {
        var both = new Profile(one.name, one.key == null ? other.key : one.key);
        both.add(one);
        both.add(other);
        return both;
    }

    /** The JSON key, as it is written. A header's column has none, and is the same in any case. */
    Optional<String> key() {
        return Optional.ofNullable(key);
    }

    String name() {
        return name;
    }

    Tally tally() {
        return tally;
    }

    Collection<Profile> fields() {
        return fields;
    }

    Optional<Profile> items() {
        return Optional.ofNullable(items);
    }

    /** The numbers of the files that have it, if only as NULL. */
    BitSet files() {
        return files;
    }

    Optional<Profile> field(String label, boolean isKey) {
        return Optional.ofNullable(isKey ? fieldsByKey.get(label) : columnsByName.get(Labels.key(label)));
    }

    boolean hasObjects() {
        return objects;
    }

    /** Whether its objects had too many different keys to keep them apart. */
    boolean isPooled() {
        return pooled != null;
    }

    boolean knows(String label, boolean isKey) {
        return pooled != null || (isKey ? fieldsByKey : columnsByLabel).containsKey(label);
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

    Profile openField(String label, boolean isKey) {
        if (pooled != null) {
            return pooled;
        } else if (isKey) {
            return fieldsByKey.computeIfAbsent(label, text -> addField(label, text));
        }
        return columnsByLabel.computeIfAbsent(
                label, text -> columnsByName.computeIfAbsent(Labels.key(label), same -> addField(label, null)));
    }

    private Profile addField(String label, @Nullable String itsKey) {
        var field = new Profile(Labels.name(label), itsKey);
        fields.add(field);
        return field;
    }

    /** Gives up telling the fields apart, so that memory stays bounded. */
    void pool() {
        pooled = values();
        fields.clear();
        fieldsByKey.clear();
        columnsByLabel.clear();
        columnsByName.clear();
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
        other.fields()
                .forEach(field -> openField(field.key().orElse(field.name), field.key != null)
                        .add(field));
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
