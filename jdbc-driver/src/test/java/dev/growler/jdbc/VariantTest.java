package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class VariantTest extends Connected {
    @Test
    void jsonsNullIsNotSqlsNull() throws SQLException {
        statement.execute("CREATE TABLE t (id INT, v VARIANT) TBLPROPERTIES ('format-version' = '3')");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?::JSON), (2, ?)");
        assertThat(insert.getParameterMetaData().getParameterCount()).isEqualTo(2);
        insert.setString(1, "null");
        insert.setString(2, null);
        insert.execute();

        ResultSet rows = statement.executeQuery("SELECT v FROM t ORDER BY id");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isEqualTo("null");
        assertThat(rows.getObject(1)).isNull();
        assertThat(rows.wasNull()).isFalse();
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isNull();
        assertThat(rows.getObject(1)).isNull();
        assertThat(rows.wasNull()).isTrue();
    }
}
