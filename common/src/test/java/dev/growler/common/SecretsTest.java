package dev.growler.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            ATTACH 'postgresql://ann:p@s/s@db/x' AS a                 | ATTACH 'postgresql://ann:*****@db/x' AS a
            DISCOVER 'mongodb+srv://ann:a b''c@d e@db/x' -- a@b       | DISCOVER 'mongodb+srv://ann:**********@db/x' -- a@b
            ATTACH 'mysql://db:3306/x?user=a&password=abc&ssl=1' AS a | ATTACH 'mysql://db:3306/x?user=a&password=***&ssl=1' AS a
            WITH ('s3.secret-access-key' = 'a''b', region = 'x')      | WITH ('s3.secret-access-key' = '****', region = 'x')
            WITH (TOKEN='abc', 'token-refresh-enabled' = 'true')      | WITH (TOKEN='***', 'token-refresh-enabled' = 'true')
            CREATE SECRET (KEY_ID 'a', SECRET 'abc')                  | CREATE SECRET (KEY_ID 'a', SECRET '***')
            SET http_proxy_password TO 'unfinished                    | SET http_proxy_password TO '**********
            SELECT 'a token', 'http://host:80/a' WHERE key = 'b'      | SELECT 'a token', 'http://host:80/a' WHERE key = 'b'
            WITH (token $$a'b$$, password = $x$a$$b$x$, user = 'a')   | WITH (token $$***$$, password = $x$****$x$, user = 'a')
            WITH ("token" "a b", 'password' 'c', secret'd')           | WITH ("token" "***", 'password' '*', secret'*')
            WITH (password=abc, token abc, user = ann)                | WITH (password=***, token ***, user = ann)
            WITH (token=a,password='b c')                             | WITH (token=***********'***')
            WITH (token = /* new */ E'a\\'b' || 'c', user = 'ann')     | WITH (token = /* new */ E'****' || '*', user = 'ann')
            WITH (clientSecret => concat('a', 'b'), user = 'ann')     | WITH (clientSecret => concat('*', '*'), user = 'ann')
            ATTACH 'host=db password=p@ss dbname=x' AS a              | ATTACH 'host=db password=**** dbname=x' AS a
            ATTACH 'host=db password=''a b'' dbname=x' AS a           | ATTACH 'host=db password=''***'' dbname=x' AS a
            ATTACH $$mysql://ann:a b'c@db/x$$ AS a                    | ATTACH $$mysql://ann:*****@db/x$$ AS a
            SELECT '{"api_key": "abc"}' -- PGPASSWORD=abc             | SELECT '{"api_key": "***"}' -- PGPASSWORD=***
            WITH (token = $token, password = getenv('PW'))            | WITH (token = $token, password = getenv('PW'))
            SELECT token FROM a, b WHERE a.token = b.token            | SELECT token FROM a, b WHERE a.token = b.token
            CREATE TABLE t (token TEXT, n INT CHECK (max_tokens = 9)) | CREATE TABLE t (token TEXT, n INT CHECK (max_tokens = 9))
            WITH ("s3.secret-access-key"=abc, user = ann)             | WITH ("s3.secret-access-key"=***, user = ann)
            WITH (password = 'it's me', user = 'ann')                 | WITH (password = '*******', user = 'ann')
            SELECT nope, 'Authorization: Bearer S3CR3'                | SELECT nope, 'Authorization: Bearer *****'
            SELECT 'authorization: basic YQ==', 1                     | SELECT 'authorization: basic ****', 1
            SELECT {'X-Auth': 'Bearer abc12'}, 'Bearer bonds'         | SELECT {'X-Auth': 'Bearer *****'}, 'Bearer bonds'
            SELECT token FROM tok WHERE token = tokn                  | SELECT token FROM tok WHERE token = tokn
            UPDATE t SET password = md5(other), token = t.b           | UPDATE t SET password = md5(other), token = t.b
            SELECT 1 WHERE token = 'abc' OR token = 123               | SELECT 1 WHERE token = '***' OR token = ***
            SELECT 'it's', 'host=db password=abc dbname=x'            | SELECT 'it's', 'host=db password=*** dbname=x'
            SELECT $$a password=abc b$$ /* token=abc */               | SELECT $$a password=*** b$$ /* token=*** */
            SELECT 1; SET s3_secret = abc                             | SELECT 1; SET s3_secret = ***
            COPY INTO t FROM (SELECT 1) WITH (token = abc)            | COPY INTO t FROM (SELECT 1) WITH (token = ***)
            CREATE TABLE t (secret char(3), password text)            | CREATE TABLE t (secret char(3), password text)
            ATTACH 'a' AS a; CREATE TABLE t (password text, token INT) | ATTACH 'a' AS a; CREATE TABLE t (password text, token INT)
            UPDATE t SET secretary = 'Ann'                            | UPDATE t SET secretary = 'Ann'
            ATTACH '@a' AS a WITH (pw = 'abc', 'x' 'd', read_only = true) | ATTACH '@a' AS a WITH (pw = '***', 'x' '*', read_only = true)
            ATTACH 'http://h:80/a' AS "a" (kennwort abc, warehouse 'w') | ATTACH 'http://h:80/a' AS "a" (kennwort ***, warehouse 'w')
            SYNC SCHEMA s FROM 'mysql://h/d?pas=abc' WITH (mode = 'cdc') | SYNC SCHEMA s FROM 'mysql://h/d?pas=***' WITH (mode = 'cdc')
            DROP SYNC s WITH (user = 'a;b', pw = $$abc$$); SET a = 'b' | DROP SYNC s WITH (user = 'a;b', pw = $$***$$); SET a = 'b'
            WITH ('kafka.sasl.jas.config' = 'abc', 's3.region' = 'x') | WITH ('kafka.sasl.jas.config' = '***', 's3.region' = 'x')
            FROM 'kafka://kafka.a:9092,kafka.b:9092/t' WITH (skip = 1) | FROM 'kafka://kafka.a:9092,kafka.b:9092/t' WITH (skip = 1)
            WITH (pasword = 'abc', acess_key abc, taken = 'x')        | WITH (pasword = '***', acess_key ***, taken = 'x')
            SET VARIABLE clientSecert = 'abc'                         | SET VARIABLE clientSecert = '***'
            --sett tokn=abc                                           | --sett tokn=***
            SELECT '{"passwrod": "abc"}' WHERE passport = 'x'         | SELECT '{"passwrod": "***"}' WHERE passport = 'x'
            """)
    void masksCredentialsAndNothingElse(String sql, String masked) {
        assertThat(Secrets.mask(sql)).isEqualTo(masked);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            token 'S'                     | Syntax error at 'S'            | Syntax error at '*'
            token 'a long one, cut short' | Syntax error at 'a long one... | Syntax error at '********...
            password = 'it''s'            | Cannot convert it's            | Cannot convert ********
            password=open-sesame          | There is no column sesame      | There is no column ********
            """)
    void redactsWhatAMessageRepeats(String sql, String message, String redacted) {
        assertThat(Secrets.redact(message, Secrets.valuesIn(sql))).isEqualTo(redacted);
    }
}
