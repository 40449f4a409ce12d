package dev.growler.parser.grammar;

import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Compound;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.Refusal;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import java.util.List;
import java.util.stream.IntStream;

/** What the grammar needs to know about the actions of ALTER TABLE. */
final class AlterActions {
    private static final Phrase VERB = Phrase.of("ADD|DROP|ALTER|RENAME|SET|UNSET");
    private static final Phrase OBJECT = Phrase.of(
            "COLUMN|COLUMNS|CONSTRAINT|PRIMARY|UNIQUE|CHECK|FOREIGN|PARTITION|IDENTIFIER|TBLPROPERTIES|PROPERTIES|PARTITIONED|SORTED|TO");

    private static final List<Refusal> OTHERS = List.of(
            Refusal.of("ADD|DROP", "[IF EXISTS|IF NOT EXISTS]", "PARTITION (")
                    .advising("a table's partitions follow its rows, so INSERT or DELETE those"),
            Refusal.of("RECOVER PARTITIONS").advising("adopt files with add_files"),
            Refusal.of("REPLACE COLUMNS").advising("use ADD COLUMN and DROP COLUMN"),
            Refusal.of("RENAME CONSTRAINT").advising("drop the constraint, and add it under its new name"),
            Refusal.of("SET LOCATION").advising("the option data_location says where new files go"));

    private AlterActions() {}

    /** Refuses the actions of Hive's tables by name. */
    static void refuseOthers(TokenCursor cursor) {
        Refusal.find(OTHERS, cursor.tokens(), cursor.index()).ifPresent(refusal -> {
            throw refusal;
        });
    }

    /**
     * Whether the cursor is at a comma that goes on with a list, and does not start the next action.
     *
     * @param words the fewest words that an item of the list has. {@code drop date} can define a column
     */
    static boolean continuesList(TokenCursor cursor, int words) {
        Tokens tokens = cursor.tokens();
        int verb = cursor.index() + 1;
        return cursor.at(",")
                && !(VERB.startsAt(tokens, verb)
                        && (OBJECT.startsAt(tokens, verb + 1)
                                || IntStream.rangeClosed(1, words)
                                        .allMatch(i -> tokens.get(verb + i).isName())));
    }

    /** One statement for each action. */
    static Statement of(Name table, boolean ifExists, List<AlterTable.Action> actions) {
        if (actions.size() > 1
                && actions.stream()
                        .anyMatch(action ->
                                action instanceof AlterTable.RenameTo || action instanceof AlterTable.PurgeColumns)) {
            throw SyntaxErrors.notSupported(
                    "RENAME TO or PURGE among other actions", "make it a statement of its own", table.offset());
        }
        return Compound.of(actions.stream()
                .map(action -> new AlterTable(table, ifExists, action))
                .toList());
    }
}
