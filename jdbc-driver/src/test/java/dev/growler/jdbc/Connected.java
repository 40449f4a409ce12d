package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a connection to an empty warehouse. */
abstract class Connected {
    @TempDir
    Path warehouse;

    Connection connection;
    Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:growler:" + warehouse);
        statement = connection.createStatement();
    }

    @AfterEach
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void disconnect() throws SQLException {
        connection.close();
    }

    /** A query's result, on its first row. */
    ResultSet row(String sql) throws SQLException {
        ResultSet results = connection.createStatement().executeQuery(sql);
        assertThat(results.next()).isTrue();
        return results;
    }

    List<String> column(String sql) throws SQLException {
        return column(connection.createStatement().executeQuery(sql));
    }

    /** The text of the first column in the rows that are left. */
    static List<String> column(ResultSet results) throws SQLException {
        var texts = new ArrayList<String>();
        while (results.next()) {
            texts.add(results.getString(1));
        }
        return texts;
    }

    static SQLException assertFails(SqlState state, String message, ThrowingCallable call) {
        SQLException failure = catchThrowableOfType(SQLException.class, call);
        assertThat((Throwable) failure).hasMessageContaining(message).cause().isInstanceOf(GrowlerException.class);
        assertThat(failure.getSQLState()).isEqualTo(state.code());
        return failure;
    }
}
