package dev.growler.tests.sqllogic;

import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.tests.server.Served;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Runs a script's statements through the server as they run without it: each commits by itself, and a failure undoes only its statement. */
final class ServedStatements {
    private static final Set<String> CONTROL =
            Set.of("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE");

    private ServedStatements() {}

    static Outcome run(Served server, Connection connection, String sql) throws SQLException {
        Outcome last = new Outcome.Count(0);
        BaseConnection client = connection.unwrap(BaseConnection.class);
        for (Span statement : Script.split(new Span(sql, 0))) {
            boolean isGuarded = client.getTransactionState() == TransactionState.OPEN;
            if (isGuarded) {
                client.execSQLUpdate("SAVEPOINT guard");
            }
            last = Outcome.of(connection, statement.text());
            if (client.getTransactionState() == TransactionState.FAILED) {
                client.execSQLUpdate("ROLLBACK TO guard; RELEASE guard");
            } else if (isGuarded && !CONTROL.contains(new Tokens(statement).keyword(0))) {
                client.execSQLUpdate("RELEASE guard");
            }
            server.awaitUpkeep();
            if (last instanceof Outcome.Refused) {
                break;
            }
        }
        return last;
    }
}
