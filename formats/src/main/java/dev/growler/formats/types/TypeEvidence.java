package dev.growler.formats.types;

import dev.growler.formats.file.SourceFile;
import dev.growler.formats.source.MissingFields;
import dev.growler.formats.value.Limits;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a {@link TypeSurvey} has seen, without the files themselves. */
public final class TypeEvidence implements Serializable {
    private static final long serialVersionUID = 1L;

    private final FieldProfile root = new FieldProfile("");
    private final List<SourceFile> files;
    private final boolean sampled;

    TypeEvidence(List<SourceFile> files, boolean sampled) {
        this.sampled = sampled;
        this.files = files;
    }

    /** For the types of several surveys' files together. It cannot tell which of them lack a field. */
    public static TypeEvidence joint(List<TypeEvidence> parts) {
        var all = new TypeEvidence(List.of(), parts.stream().anyMatch(TypeEvidence::isSampled));
        for (TypeEvidence part : parts) {
            all.root.add(part.root);
            if (all.root.fields().size() > Limits.COLUMNS) {
                throw part.files.get(0).refusal("the files have more than the limit of " + Limits.COLUMNS + " columns");
            }
            all.root.fields().forEach(FieldProfile::poolCrowded);
        }
        return all;
    }

    /** Takes whether the survey has seen every row. */
    public MissingFields gaps(InferredType.Struct columns, boolean whole) {
        return path -> {
            List<SourceFile> lacking = filesWithout(columns, path);
            for (SourceFile file : lacking) {
                if (!whole && file.format().isJson()) {
                    throw file.refusal("its first rows do not tell whether it has " + String.join(".", path));
                }
            }
            return lacking.stream().map(file -> file.path().toString()).toList();
        };
    }

    /** Whether the files may have rows that it has not seen. */
    boolean isSampled() {
        return sampled;
    }

    FieldProfile root() {
        return root;
    }

    private List<SourceFile> filesWithout(InferredType.Struct columns, List<String> path) {
        List<FieldProfile> profiles = List.of(root);
        Optional<InferredType> shape = Optional.of(columns);
        for (String name : path) {
            Optional<InferredType.Field> field = shape.flatMap(
                    parent -> parent instanceof InferredType.Struct struct ? struct.field(name) : Optional.empty());
            Optional<String> key = field.flatMap(InferredType.Field::key);
            profiles = profiles.stream()
                    .flatMap(parent -> Stream.concat(
                            parent.field(name, false).stream(), key.flatMap(text -> parent.field(text, true)).stream()))
                    .toList();
            shape = field.map(InferredType.Field::shape);
        }
        var seen = new BitSet();
        profiles.forEach(profile -> seen.or(profile.files()));
        return IntStream.range(0, files.size())
                .filter(i -> !seen.get(i))
                .mapToObj(files::get)
                .toList();
    }
}
