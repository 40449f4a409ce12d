package dev.growler.formats.types;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.value.DateTimeText;
import dev.growler.formats.value.Labels;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.Notices;
import dev.growler.formats.value.Numeral;
import dev.growler.formats.value.RawValue;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Settles the types of the columns, from what the files hold and what the table wants. */
public final class TypeInference {
    private static final Pattern DATE_NAME =
            Pattern.compile("(?<![a-z])(date|day|datum)(?![a-z])", Pattern.CASE_INSENSITIVE);

    private record Named(String name, FieldProfile profile) {}

    private final ReadOptions options;
    private final FileReader.Wanted wanted;
    private final boolean widen;
    private final Notices notices;
    private final Map<RawValue.Kind, Set<Numeral.Mark>> marksElsewhere = new EnumMap<>(RawValue.Kind.class);
    private final Set<DateTimeText.Order> ordersElsewhere = EnumSet.noneOf(DateTimeText.Order.class);
    private final List<TypeCandidates> texts = new ArrayList<>();

    private TypeInference(TypeEvidence evidence, ReadOptions options, FileReader.Request request, Notices notices) {
        this.options = options;
        this.wanted = request.wanted();
        this.widen = request.widen();
        this.notices = notices;
        evidence.root().tallies().forEach(tally -> {
            for (RawValue.Kind kind : RawValue.Kind.values()) {
                marksElsewhere
                        .computeIfAbsent(kind, key -> EnumSet.noneOf(Numeral.Mark.class))
                        .addAll(tally.isNumeric() ? tally.marks(kind) : Set.of());
            }
            ordersElsewhere.addAll(tally.isDated() ? tally.orders() : Set.of());
        });
    }

    public static InferredType.Struct of(
            TypeEvidence evidence, ReadOptions options, FileReader.Request request, Notices notices) {
        var inference = new TypeInference(evidence, options, request, notices);
        InferredType.Struct columns = inference.struct(evidence.root(), List.of(), List.of());
        return evidence.isSampled() && inference.distrustElsewhere()
                ? inference.struct(evidence.root(), List.of(), List.of())
                : columns;
    }

    /**
     * Leaves marks and orders to each column's own values, if a text column has only numbers or only dates so far. Its
     * later values may be anything, and so show the opposite. Returns whether there is such a column.
     */
    private boolean distrustElsewhere() {
        boolean numbers = texts.stream().anyMatch(TypeCandidates::isNumeric);
        boolean dates = texts.stream().anyMatch(TypeCandidates::isDated);
        if (numbers) {
            marksElsewhere.values().forEach(marks -> marks.addAll(EnumSet.allOf(Numeral.Mark.class)));
        }
        if (dates) {
            ordersElsewhere.clear();
        }
        return numbers || dates;
    }

    private InferredType shape(FieldProfile profile, List<String> path, Optional<Type> inherited) {
        Optional<Type> given =
                inherited.or(() -> wanted.typeOf(path)).filter(type -> type.typeId() != Type.TypeID.UNKNOWN);
        if (given.isEmpty()) {
            return found(profile, path);
        }
        Type type = given.get();
        if (type.isStructType()) {
            if (profile.isPooled()) {
                throw new GrowlerException(
                        SqlState.INVALID_DATA,
                        "Cannot read %s as a struct: it has more than the limit of %s different keys. Make it a map"
                                .formatted(String.join(".", path), Limits.STRUCT_FIELDS));
            }
            return struct(profile, path, type.asStructType().fields());
        } else if (type.isListType()) {
            FieldProfile items = profile.items().orElse(new FieldProfile("element"));
            return new InferredType.Items(shape(
                    items, below(path, "element"), Optional.of(type.asListType().elementType())));
        } else if (type.isMapType()) {
            return new InferredType.Entries(
                    new InferredType.Leaf(
                            type.asMapType().keyType(),
                            Map.of(),
                            Optional.empty(),
                            Optional.empty(),
                            Set.of(ByteText.ESCAPES),
                            true),
                    shape(
                            profile.values(),
                            below(path, "value"),
                            Optional.of(type.asMapType().valueType())));
        }
        Map<RawValue.Kind, DecimalMark> marks = marks(profile.tally());
        Type widened = widen ? profile.tally().extent(marks).widen(type) : type;
        return leaf(widened, profile.tally(), !widen || widened.typeId() == Type.TypeID.DOUBLE);
    }

    private InferredType found(FieldProfile profile, List<String> path) {
        FileReader.Use use = wanted.useOf(path);
        if (use == FileReader.Use.ENVELOPE && !profile.fields().isEmpty()) {
            return struct(profile, path, List.of());
        }
        TypeCandidates tally = profile.tally();
        long shapes = Stream.of(
                        !tally.isEmpty(), profile.hasObjects(), profile.items().isPresent())
                .filter(seen -> seen)
                .count();
        if (shapes > 1 || profile.isPooled()) {
            notices.add(
                    "json",
                    "Column %s was read as JSON text, because its values %s"
                            .formatted(
                                    String.join(".", path),
                                    shapes > 1
                                            ? "differ in shape"
                                            : "have over " + Limits.STRUCT_FIELDS + " different keys"));
            return new InferredType.Json();
        } else if (profile.items().isPresent()) {
            return new InferredType.Items(shape(profile.items().get(), below(path, "element"), Optional.empty()));
        } else if (tally.isEmpty()) {
            return profile.fields().isEmpty() ? new InferredType.Nothing() : struct(profile, path, List.of());
        }
        Map<RawValue.Kind, DecimalMark> marks = marks(tally);
        Type type = use == FileReader.Use.ORDER ? tally.typeOfMost(marks) : tally.type(marks);
        if (type.typeId() == Type.TypeID.STRING) {
            tally.textCell()
                    .ifPresent(cell -> notices.add(
                            "text",
                            "Column %s was read as text, because line %s of %s has '%s' in a text cell. To convert it, give the column's type with types"
                                    .formatted(String.join(".", path), cell.line(), cell.file(), cell.text())));
            tally.spoiler()
                    .ifPresent(odd -> notices.add(
                            "text",
                            "Column %s was read as text, because line %s of %s has '%s'. %s"
                                    .formatted(
                                            String.join(".", path),
                                            odd.witness().line(),
                                            odd.witness().file(),
                                            odd.witness().text(),
                                            advice(odd.sort(), tally))));
        }
        if (type.typeId() == Type.TypeID.LONG
                && DATE_NAME.matcher(profile.name()).find()
                && tally.extent(marks).mayBeSerialDays()) {
            notices.add(
                    "serial",
                    "Column %s was read as numbers. If they are a spreadsheet's dates, format them as dates and save again"
                            .formatted(String.join(".", path)));
        }
        return leaf(type, tally, false);
    }

    private InferredType.Leaf leaf(Type type, TypeCandidates tally, boolean rounds) {
        if (type.typeId() == Type.TypeID.STRING) {
            texts.add(tally);
        }
        return new InferredType.Leaf(type, marks(tally), order(tally), tally.firstDate(), tally.byteTexts(), rounds);
    }

    private static String advice(TypeCandidates.Sort odd, TypeCandidates tally) {
        return switch (odd) {
            case WORD ->
                tally.hasUnits()
                        ? "A number with a unit is not converted"
                        : "If that stands for no value, give it as null";
            case SPELLING -> "Its spelling may matter. To convert it, give the column's type with types";
            default ->
                "That is of another type than most of its values. To convert it, give the column's type with types";
        };
    }

    /** The wanted fields come first, and then those that only the files have. */
    private InferredType.Struct struct(FieldProfile profile, List<String> path, List<Types.NestedField> known) {
        Map<String, Named> unmatched = named(profile, path);
        var fields = new ArrayList<InferredType.Field>();
        for (Types.NestedField field : known) {
            Named seen = requireNonNullElse(
                    unmatched.remove(Labels.key(field.name())),
                    new Named(field.name(), new FieldProfile(field.name())));
            InferredType shape = shape(seen.profile(), below(path, seen.name()), Optional.of(field.type()));
            fields.add(new InferredType.Field(field.name(), seen.profile().key(), shape));
        }
        for (Named seen : unmatched.values()) {
            InferredType shape = shape(seen.profile(), below(path, seen.name()), Optional.empty());
            fields.add(new InferredType.Field(seen.name(), seen.profile().key(), shape));
        }
        return new InferredType.Struct(fields);
    }

    /** The fields by the {@link Labels#key} of their names. Each JSON key has its own, which a header's column may join. */
    private Map<String, Named> named(FieldProfile profile, List<String> path) {
        List<FileReader.Key> keys = profile.fields().stream()
                .flatMap(field -> field.key().map(key -> new FileReader.Key(key, field.name())).stream())
                .toList();
        Iterator<String> names = wanted.namesOf(path, keys).iterator();
        var named = new LinkedHashMap<String, Named>();
        for (FieldProfile field : profile.fields()) {
            String name = field.key().isPresent() ? names.next() : field.name();
            if (!name.equals(field.name())) {
                notices.add(
                        "keys",
                        "The key '%s' is called %s, because another key has its name"
                                .formatted(field.key().orElseThrow(), name));
            }
            named.merge(
                    Labels.key(name),
                    new Named(name, field),
                    (first, second) -> new Named(first.name(), FieldProfile.joint(first.profile(), field)));
        }
        return named;
    }

    /** The option decides, or else the column's other values, or else the other columns. */
    private Map<RawValue.Kind, DecimalMark> marks(TypeCandidates tally) {
        var marks = new EnumMap<RawValue.Kind, DecimalMark>(RawValue.Kind.class);
        marksElsewhere.forEach((kind, elsewhere) -> marks.put(
                kind,
                options.decimalMark().map(DecimalMark::of).orElse(DecimalMark.of(kind, tally.marks(kind), elsewhere))));
        return marks;
    }

    private Optional<DateTimeText.Order> order(TypeCandidates tally) {
        Set<DateTimeText.Order> orders = tally.orders().isEmpty() ? ordersElsewhere : tally.orders();
        return orders.size() == 1 ? orders.stream().findFirst() : Optional.empty();
    }

    private static List<String> below(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
