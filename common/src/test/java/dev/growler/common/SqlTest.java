package dev.growler.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SqlTest {
    @Test
    void namesAndStringsStayText() {
        Sql sql = Sql.of("SELECT ? FROM ?", Sql.string("it's ?"), Sql.name(List.of("a\"b", "c.d")));
        assertThat(sql.text()).isEqualTo("SELECT 'it''s ?' FROM \"a\"\"b\".\"c.d\"");
    }

    @Test
    void aNegativeNumberStartsNoComment() {
        assertThat(Sql.of("1 -?", Sql.number(-2)).text()).isEqualTo("1 -(-2)");
    }

    @Test
    void partsMustFitTheTemplate() {
        assertThatThrownBy(() -> Sql.of("? + ?", Sql.NULL)).hasMessageContaining("Too few");
        assertThatThrownBy(() -> Sql.of("1", Sql.NULL)).hasMessageContaining("Too many");
    }

    @Test
    void placesLeadBackToTheUsersText() {
        Sql cast = Sql.of("CAST(? AS INT)", Sql.user("a + b", 40)).blame(40, "column n");
        Sql query = Sql.of("SELECT ?", cast);

        assertThat(query.culprit(query.text().indexOf('b'))).contains(new Sql.Culprit(44, Optional.empty()));
        assertThat(query.culprit(query.text().indexOf("CAST"))).contains(new Sql.Culprit(40, Optional.of("column n")));
        assertThat(query.culprit(0)).isEmpty();
    }
}
