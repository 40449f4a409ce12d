package dev.growler.planner.statement;

import dev.growler.parser.lexer.Tokens;
import java.util.Set;

/** Tells what one of DuckDB's own CREATE statements makes. */
public final class NativeCommands {
    private static final Set<String> MODIFIERS = Set.of("OR", "REPLACE", "TEMP", "TEMPORARY");

    private NativeCommands() {}

    /** Whether it stores SQL, as a view or a macro does. */
    public static boolean outlivesStatement(Tokens command) {
        return command.are(0, "CREATE") && !command.are(kindAt(command), "TABLE");
    }

    /** The index of the word that says what it makes. */
    public static int kindAt(Tokens create) {
        int kind = 1;
        while (MODIFIERS.contains(create.keyword(kind))) {
            kind++;
        }
        return kind;
    }
}
