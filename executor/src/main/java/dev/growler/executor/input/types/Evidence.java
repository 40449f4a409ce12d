package dev.growler.executor.input.types;

import dev.growler.executor.input.file.SourceFile;
import dev.growler.executor.input.value.Limits;
import dev.growler.planner.load.Gaps;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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

    /** {@code whole} is whether the survey has seen every row. */
    public Gaps gaps(boolean whole) {
        return path -> {
            List<SourceFile> lacking = filesWithout(path);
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

    private List<SourceFile> filesWithout(List<String> path) {
        Optional<Profile> field = Optional.of(root);
        for (String label : path) {
            field = field.flatMap(parent -> parent.field(label));
        }
        BitSet seen = field.map(Profile::files).orElseGet(BitSet::new);
        return IntStream.range(0, files.size())
                .filter(i -> !seen.get(i))
                .mapToObj(files::get)
                .toList();
    }
}
