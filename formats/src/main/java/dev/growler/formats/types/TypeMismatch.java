package dev.growler.formats.types;

import static java.util.Objects.requireNonNull;

/** A value that its column cannot hold exactly. The message is the reason. */
public final class TypeMismatch extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean ambiguous;

    private TypeMismatch(String reason, boolean ambiguous) {
        // A file may have millions, and none needs a stack trace.
        super(reason, null, false, false);
        this.ambiguous = ambiguous;
    }

    public TypeMismatch(String reason) {
        this(reason, false);
    }

    /** Nothing is wrong with such a value's row, so it fails the load instead of being rejected. */
    static TypeMismatch ambiguous(String reason) {
        return new TypeMismatch(reason, true);
    }

    public boolean isAmbiguous() {
        return ambiguous;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
