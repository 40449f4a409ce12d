package dev.growler.formats.types;

import dev.growler.formats.file.SourceFile;
import dev.growler.formats.source.Gaps;
import dev.growler.formats.value.Limits;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a {@link Survey} has seen, without the files themselves. */
public final class Evidence implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Profile root = new Profile("");
    private final List<SourceFile> files;

    Evidence(List<SourceFile> files) {
        this.files = files;
    }

    /** For the types of several surveys' files together. It cannot tell which of them lack a field. */
    public static Evidence joint(List<Evidence> parts) {
        var all = new Evidence(List.of());
        for (Evidence part : parts) {
            all.root.add(part.root);
            if (all.root.fields().size() > Limits.COLUMNS) {
                throw part.files.get(0).refusal("the files have more than the limit of " + Limits.COLUMNS + " columns");
            }
            all.root.fields().forEach(Profile::poolCrowded);
        }
        return all;
    }

    /** Takes whether the survey has seen every row. */
    public Gaps gaps(Shape.Struct columns, boolean whole) {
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

    Profile root() {
        return root;
    }

    private List<SourceFile> filesWithout(Shape.Struct columns, List<String> path) {
        List<Profile> profiles = List.of(root);
        Optional<Shape> shape = Optional.of(columns);
        for (String name : path) {
            Optional<Shape.Field> field = shape.flatMap(
                    parent -> parent instanceof Shape.Struct struct ? struct.field(name) : Optional.empty());
            Optional<String> key = field.flatMap(Shape.Field::key);
            profiles = profiles.stream()
                    .flatMap(parent -> Stream.concat(
                            parent.field(name, false).stream(), key.flatMap(text -> parent.field(text, true)).stream()))
                    .toList();
            shape = field.map(Shape.Field::shape);
        }
        var seen = new BitSet();
        profiles.forEach(profile -> seen.or(profile.files()));
        return IntStream.range(0, files.size())
                .filter(i -> !seen.get(i))
                .mapToObj(files::get)
                .toList();
    }
}
