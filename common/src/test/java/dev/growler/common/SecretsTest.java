package dev.growler.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ATTACH 'postgresql://ann:p@s/s@db/x' AS a                 | ATTACH 'postgresql://ann:*****@db/x' AS a
            DISCOVER 'mongodb+srv://ann:a b''c@d e@db/x' -- a@b       | DISCOVER 'mongodb+srv://ann:**********@db/x' -- a@b
            ATTACH 'mysql://db:3306/x?user=a&password=abc&ssl=1' AS a | ATTACH 'mysql://db:3306/x?user=a&password=***&ssl=1' AS a
            WITH ('s3.secret-access-key' = 'a''b', region = 'x')      | WITH ('s3.secret-access-key' = '****', region = 'x')
            WITH (TOKEN='abc', 'token-refresh-enabled' = 'true')      | WITH (TOKEN='***', 'token-refresh-enabled' = 'true')
            CREATE SECRET (KEY_ID 'a', SECRET 'abc')                  | CREATE SECRET (KEY_ID 'a', SECRET '***')
            SET http_proxy_password TO 'unfinished                    | SET http_proxy_password TO '**********
            SELECT 'a token', 'http://host:80/a' WHERE key = 'b'      | SELECT 'a token', 'http://host:80/a' WHERE key = 'b'
            UPDATE t SET secretary = 'Ann'                            | UPDATE t SET secretary = 'Ann'
            """)
    void masksCredentialsAndNothingElse(String sql, String masked) {
        assertThat(Secrets.mask(sql)).isEqualTo(masked);
    }
}
