package dev.growler.jdbc;

import static dev.growler.jdbc.Connected.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class AddressTest {
    @Test
    void decodesPropertiesButNotTheTarget() throws SQLException {
        assertThat(Address.parse("jdbc:growler:/a%20b?key=x+y%26z==&empty=&", new Properties()))
                .isEqualTo(new Address("/a%20b", Map.of("key", "x+y&z==", "empty", "")));
    }

    @Test
    void mergesPropertiesOfAnyClassAndTheUrlWins() throws SQLException {
        var defaults = new Properties();
        defaults.put("user", "ann");
        var given = new Properties(defaults);
        given.putAll(Map.of("threads", 2, "warehouse", "old", "target", "/other"));
        assertThat(Address.parse("jdbc:growler:/lake?warehouse=new", given))
                .isEqualTo(new Address("/lake", Map.of("user", "ann", "threads", "2", "warehouse", "new")));
    }

    @Test
    void theBareUrlTakesAnyFolderName() throws SQLException {
        var given = new Properties();
        given.put("target", "/what?a=b&%");
        assertThat(Address.parse("jdbc:growler:", given)).isEqualTo(new Address("/what?a=b&%", Map.of()));
    }

    @Test
    void refusesMalformedUrls() {
        var none = new Properties();
        assertFails(SqlState.CANNOT_CONNECT, "names no target", () -> Address.parse("jdbc:growler:", none));
        assertFails(SqlState.CANNOT_CONNECT, "key=value", () -> Address.parse("jdbc:growler:/a?b", none));
        assertFails(SqlState.CANNOT_CONNECT, "stray %", () -> Address.parse("jdbc:growler:/a?b=100%", none));
    }

    @Test
    void printsNoSecret() throws SQLException {
        assertThat(Address.parse("jdbc:growler:postgresql://ann:p@ss@host/db?token=secret", new Properties()))
                .hasToString("jdbc:growler:postgresql://host/db");
    }
}
