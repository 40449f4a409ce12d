package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EscapesTest extends Connected {
    /** A call of each function that the metadata lists, and its value. */
    private static final String CALLS = """
            ABS(-1) = 1; ACOS(1) = 0; ASIN(0) = 0; ATAN(0) = 0; ATAN2(0, 1) = 0; CEILING(1.2) = 2; COS(0) = 1; COT(1) > 0.6
            DEGREES(pi()) = 180; EXP(0) = 1; FLOOR(1.8) = 1; LOG(exp(2)) = 2; LOG10(100) = 2; MOD(7, 4) = 3; PI() > 3; POWER(2, 3) = 8
            RADIANS(180) = pi(); RAND() < 1; ROUND(1.26, 1) = 1.3; SIGN(-2) = -1; SIN(0) = 0; SQRT(9) = 3; TAN(0) = 0; TRUNCATE(1.29, 1) = 1.2
            ASCII('A') = 65; CHAR(65) = 'A'; CHAR_LENGTH('é ') = 2; CHARACTER_LENGTH('é') = 1; CONCAT('a', NULL) IS NULL
            INSERT('abcde', 2, 3, 'X') = 'aXe'; LCASE('A') = 'a'; LEFT('abc', 2) = 'ab'; LENGTH(' a  ') = 2; LOCATE('b', 'abab') = 2
            LOCATE('b', 'abab', 3) = 4; LOCATE('x', 'abab', 3) = 0; LTRIM(' a ') = 'a '; OCTET_LENGTH('é') = 2; POSITION('b' IN 'ab') = 2
            REPEAT('a', 2) = 'aa'; REPLACE('ab', 'a', 'c') = 'cb'; RIGHT('abc', 2) = 'bc'; RTRIM(' a ') = ' a'; SPACE(2) = '  '
            SUBSTRING('abc', 2, 1) = 'b'; UCASE('a') = 'A'
            CURDATE() = today(); CURRENT_DATE = today(); CURRENT_TIME() = now()::TIMESTAMP::TIME; CURRENT_TIMESTAMP = now()
            CURTIME() = now()::TIMESTAMP::TIME; DAYNAME(ts) = 'Sunday'; DAYOFMONTH(ts) = 1; DAYOFWEEK(ts) = 1; DAYOFYEAR(ts) = 32
            EXTRACT(YEAR FROM ts) = 2026; HOUR(ts) = 10; MINUTE(ts) = 20; MONTH(ts) = 2; MONTHNAME(ts) = 'February'; NOW() = now()
            QUARTER(ts) = 1; SECOND(ts) = 30; TIMESTAMPADD(SQL_TSI_QUARTER, 1 + 1, ts) = '2026-08-01 10:20:30'
            TIMESTAMPDIFF(SQL_TSI_DAY, ts, {ts '2026-02-03 00:00:00'}) = 1; WEEK(ts) = 6; YEAR(ts) = 2026
            DATABASE() = 'lake'; IFNULL(NULL, 1) = 1; USER() IS NOT NULL; CONVERT('0.1', SQL_FLOAT) = 0.1::DOUBLE""";

    @Test
    void everyListedFunctionWorks() throws SQLException {
        var tried = new HashSet<String>();
        for (String check : CALLS.split("; |\n", -1)) {
            String escaped = check.replaceFirst("^(.*?)( [=<>] | IS )", "{fn $1}$2");
            assertThat(column("SELECT %s FROM (SELECT {ts '2026-02-01 10:20:30'} AS ts)".formatted(escaped)))
                    .as(escaped)
                    .containsExactly("true");
            tried.add(check.replaceFirst("\\W.*", ""));
        }
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(tried)
                .contains(String.join(
                                ",",
                                metadata.getNumericFunctions(),
                                metadata.getStringFunctions(),
                                metadata.getTimeDateFunctions(),
                                metadata.getSystemFunctions())
                        .split(",", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT {d '2026-01-31'} + {t '10:00:00'}                                 | 2026-01-31 10:00:00
            SELECT '_' LIKE '!_' {escape '!'}                                        | true
            SELECT count(*) FROM {oj range(2) a LEFT OUTER JOIN range(1) b ON false} | 2
            FROM range(9) {limit 1 offset 4}                                         | 4
            {call range(1)}                                                          | 0
            SELECT {d: 1, 'fn': {fn UCASE({fn LEFT('{d x}', 2)})}}.fn -- {t          | {D
            SELECT MAP {t + 1: 2}[2] FROM (SELECT 1 AS t)                            | 2
            """)
    void translatesEscapesAndNothingElse(String sql, String value) throws SQLException {
        assertThat(column(sql)).containsExactly(value);
    }

    @Test
    void parametersKeepTheirNumbers() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?; SELECT ? || {fn LOCATE(?, ?)} || ?");
        int position = 0;
        for (String value : List.of("first", "<", "b", "ab", ">")) {
            query.setString(++position, value);
        }
        assertThat(column(query.executeQuery())).containsExactly("<2>");
    }

    @Test
    void canBeTurnedOff() throws SQLException {
        statement.setEscapeProcessing(false);
        assertFails(SqlState.SYNTAX_ERROR, "", () -> statement.execute("SELECT {d '2026-01-31'}"));
    }
}
