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
final class FieldProfile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final @Nullable String key;
    private final TypeCandidates tally = new TypeCandidates();
    private final List<FieldProfile> fields = new ArrayList<>();
    private final Map<String, FieldProfile> fieldsByKey = new HashMap<>();
    private final Map<String, FieldProfile> columnsByLabel = new HashMap<>();
    private final Map<String, FieldProfile> columnsByName = new HashMap<>();
    private final BitSet files = new BitSet();
    private @Nullable FieldProfile items;
    private @Nullable FieldProfile pooled;
    private boolean objects;

    FieldProfile(String name) {
        this(name, null);
    }

    private FieldProfile(String name, @Nullable String key) {
        this.name = name;
        this.key = key;
    }

    /** The two as one: what a JSON key and a column of the same name have seen. */
    static FieldProfile joint(FieldProfile one, FieldProfile other) {
        var both = new FieldProfile(one.name, one.key == null ? other.key : one.key);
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

    TypeCandidates tally() {
        return tally;
    }

    Collection<FieldProfile> fields() {
        return fields;
    }

    Optional<FieldProfile> items() {
        return Optional.ofNullable(items);
    }

    /** The numbers of the files that have it, if only as NULL. */
    BitSet files() {
        return files;
    }

    Optional<FieldProfile> field(String label, boolean isKey) {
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

    FieldProfile openItems() {
        if (items == null) {
            items = new FieldProfile("element");
        }
        return items;
    }

    FieldProfile openField(String label, boolean isKey) {
        if (pooled != null) {
            return pooled;
        } else if (isKey) {
            return fieldsByKey.computeIfAbsent(label, text -> addField(label, text));
        }
        return columnsByLabel.computeIfAbsent(
                label, text -> columnsByName.computeIfAbsent(Labels.key(label), same -> addField(label, null)));
    }

    private FieldProfile addField(String label, @Nullable String itsKey) {
        var field = new FieldProfile(Labels.name(label), itsKey);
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
    FieldProfile values() {
        if (pooled != null) {
            return pooled;
        }
        var values = new FieldProfile("value");
        fields().forEach(values::add);
        return values;
    }

    /** Pools wherever one survey of all the rows would have. */
    void poolCrowded() {
        if (fields.size() > Limits.STRUCT_FIELDS) {
            pool();
        }
        below().forEach(FieldProfile::poolCrowded);
    }

    void add(FieldProfile other) {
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
    Stream<TypeCandidates> tallies() {
        return Stream.concat(Stream.of(tally), below().flatMap(FieldProfile::tallies));
    }

    private Stream<FieldProfile> below() {
        return Stream.of(fields().stream(), items().stream(), Stream.ofNullable(pooled))
                .flatMap(some -> some);
    }
}
