package dev.growler.catalog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;

/** Turns the name of a schema or table into one folder's name, which cannot lead anywhere else. */
public final class FolderNames {
    private static final int MAX_BYTES = 255;
    /** Separators, what Windows forbids, and what other engines take for part of a URI or a glob. */
    private static final String UNSAFE = "/\\%:*?\"<>|#[]{}";

    private FolderNames() {}

    public static String of(String name) {
        var folder = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean atEdge = i == 0 || i == name.length() - 1;
            boolean unsafe = c < ' '
                    || UNSAFE.indexOf(c) >= 0
                    || (atEdge && (c == '.' || c == ' '))
                    || (c == '.' && Names.fold(name).startsWith("catalog.db"));
            folder.append(unsafe ? "%%%02X".formatted((int) c) : String.valueOf(c));
        }
        if (folder.toString().getBytes(UTF_8).length > MAX_BYTES) {
            throw new GrowlerException(
                    SqlState.INVALID_NAME,
                    "The name %s is too long for a folder, which takes %d bytes".formatted(name, MAX_BYTES));
        }
        return folder.toString();
    }
}
