package dev.growler.catalog.types;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.transforms.Transform;

/** Iceberg's transforms, which its API tells apart only by their text, as something to switch on. */
public enum TransformKind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE,
    VOID;

    public static TransformKind of(Transform<?, ?> transform) {
        return named(transform.toString().replaceFirst("\\[\\d+]$", ""))
                .orElseThrow(() -> new GrowlerException(
                        SqlState.NOT_SUPPORTED, "The transform " + transform + " is not supported"));
    }

    public static Optional<TransformKind> named(String name) {
        return Arrays.stream(values())
                .filter(kind -> kind.sqlName().equals(name))
                .findFirst();
    }

    /** The number of buckets, or the width of a truncation. */
    public static int argument(Transform<?, ?> transform) {
        String text = transform.toString();
        return Integer.parseInt(text, text.indexOf('[') + 1, text.length() - 1, 10);
    }

    public boolean takesArgument() {
        return this == BUCKET || this == TRUNCATE;
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
