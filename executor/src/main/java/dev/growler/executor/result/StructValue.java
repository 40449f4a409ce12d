package dev.growler.executor.result;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a struct, in order. Those of a tuple are called element1, element2 and so on. */
public record StructValue(List<String> names, List<@Nullable Object> values) implements Serializable {
    static String positionalName(int index) {
        return "element" + (index + 1);
    }
}
