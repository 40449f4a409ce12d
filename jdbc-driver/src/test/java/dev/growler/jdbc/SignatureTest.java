package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignatureTest extends Connected {
    @BeforeEach
    void createTable() throws SQLException {
        statement.execute(
                "CREATE TABLE t (id BIGINT, price DECIMAL(9,2), day DATE); INSERT INTO t VALUES (1, 2, '2026-01-31')");
    }

    @Test
    void tellsColumnsWithoutRunning() throws SQLException {
        ResultSetMetaData columns = connection
                .prepareStatement("SELECT id, price, id, error('ran') FROM t WHERE day = ? LIMIT ?")
                .getMetaData();
        assertThat(columns.getColumnCount()).isEqualTo(4);
        assertThat(columns.getColumnLabel(3)).isEqualTo("id");
        assertThat(List.of(columns.getColumnType(2), columns.getPrecision(2), columns.getScale(2)))
                .containsExactly(Types.DECIMAL, 9, 2);
        assertThat(connection.prepareStatement("SHOW TABLES").getMetaData().getColumnCount())
                .isPositive();
    }

    @Test
    void aChangeHasNoColumnsAndIsNotRun() throws SQLException {
        PreparedStatement delete = connection.prepareStatement("DELETE FROM t WHERE id = ? OR true");
        assertThat(delete.getMetaData()).isNull();
        assertThat(delete.getParameterMetaData().getParameterType(1)).isEqualTo(Types.BIGINT);
        assertThat(column("FROM t")).hasSize(1);
    }

    @Test
    void usesTheValuesThatAreBound() throws SQLException {
        PreparedStatement query = connection.prepareStatement("FROM t VERSION AS OF ?");
        assertThat(query.getMetaData()).isNull();
        query.setString(1, "main");
        assertThat(query.getMetaData().getColumnCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FROM t WHERE id = ? AND day > ?                         | BIGINT DATE
            INSERT INTO t (day, price) VALUES (?, ?)                | DATE DECIMAL(9,2)
            UPDATE t SET price = ? WHERE id = ?                     | DECIMAL(9,2) BIGINT
            FROM t WHERE id = $2 AND day = $1; FROM t WHERE id = ?  | DATE BIGINT BIGINT
            SELECT ?                                                | UNKNOWN
            SET VARIABLE v = ?                                      | UNKNOWN
            """)
    void tellsParameters(String sql, String types) throws SQLException {
        ParameterMetaData parameters = connection.prepareStatement(sql).getParameterMetaData();
        var names = new ArrayList<String>();
        for (int i = 1; i <= parameters.getParameterCount(); i++) {
            names.add(parameters.getParameterTypeName(i));
        }
        assertThat(String.join(" ", names)).isEqualTo(types);
    }

    @Test
    void aMistakeIsAnError() throws SQLException {
        PreparedStatement query = connection.prepareStatement("FROM nowhere WHERE id = ?");
        assertFails(SqlState.UNKNOWN_TABLE, "nowhere", query::getMetaData);
        assertFails(SqlState.UNKNOWN_TABLE, "nowhere", query::getParameterMetaData);
    }
}
