package dev.growler.tests.pruning;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables keep no bounds, so only their partitions can prune. */
class TransformsTest extends CountingFiles {

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            range % 4                                         ; x                ; x = 2                                   ; 1
            'r' || range % 4                                  ; x                ; x IN ('r0', 'r3', 'r9')                 ; 2
            range % 2 = 0                                     ; x                ; NOT x                                   ; 1
            nullif(range % 4, 0)                              ; x                ; x IS NULL                               ; 1
            CAST(range % 4 AS DOUBLE)                         ; x                ; x >= 2                                  ; 2
            TIME '10:00' + to_hours(range % 4)                ; x                ; x < '11:30'                             ; 2
            DATE '1968-01-01' + 30 * range::INT               ; year(x)          ; year(x) = 1970                          ; 1
            DATE '1969-11-01' + 3 * range::INT                ; month(x)         ; x BETWEEN '1970-01-10' AND '1970-02-10' ; 2
            DATE '2026-01-01' + range::INT % 5                ; day(x)           ; x > '2026-01-03'                        ; 2
            TIMESTAMP '2024-01-01' + to_months(range)         ; year(x)          ; x >= '2026-01-01'                       ; 2
            TIMESTAMP '2026-01-01' + to_days(3 * range)       ; month(x)         ; date_trunc('month', x) = '2026-02-01'   ; 1
            TIMESTAMP '2026-01-01' + to_hours(3 * range)      ; day(x)           ; x::DATE = '2026-01-03'                  ; 1
            TIMESTAMPTZ '2026-01-01' + to_minutes(10 * range) ; hour(x)          ; x < '2026-01-01 03:00:00+01'            ; 2
            range::INT                                        ; bucket(4, x)     ; x = 7                                   ; 1
            range                                             ; bucket(4, x)     ; x = 7                                   ; 1
            'name ' || range                                  ; bucket(4, x)     ; x = 'name 7'                            ; 1
            encode('é' || range)                              ; bucket(4, x)     ; x = encode('é7')                        ; 1
            CAST(range / 4 AS DECIMAL(30, 2))                 ; bucket(4, x)     ; x = 1.75                                ; 1
            DATE '2026-01-01' + range::INT                    ; bucket(4, x)     ; x = '2026-01-08'                        ; 1
            TIMESTAMP '2026-01-01' + to_hours(range)          ; bucket(4, x)     ; x = '2026-01-01 07:00'                  ; 1
            md5(range::VARCHAR)::UUID                         ; bucket(4, x)     ; x = md5('7')::UUID                      ; 1
            range::INT - 20                                   ; truncate(10, x)  ; x BETWEEN -11 AND -1                    ; 2
            range                                             ; truncate(10, x)  ; x < 10                                  ; 1
            CAST(range / 10 AS DECIMAL(9, 2))                 ; truncate(100, x) ; x >= 2.5                                ; 2
            ['éa', 'éb', 'ça', 'z'][range % 4 + 1] || range   ; truncate(2, x)   ; x LIKE 'é%'                             ; 2
            {code: 'c' || range % 4}                          ; x.code           ; x.code = 'c1'                           ; 1
            """)
    void filterOnTheSourceOpensItsPartitions(String value, String transform, String filter, int files)
            throws Exception {
        create(value, transform);
        assertFilterOpens(files, filter);
    }

    @Test
    void everyFieldOfTheLayoutPrunes() throws Exception {
        create("range", "truncate(10, x), parity, void(id)");
        assertFilterOpens(1, "x = 13 AND parity = 1");
        assertFilterOpens(5, "x < 10 OR parity = 1");
        assertFilterOpens(0, "x > 100");
        assertQueryOpens(8, "true", "FROM t WHERE id = 13");
    }

    private void create(String value, String layout) throws Exception {
        run("""
                CREATE TABLE t PARTITIONED BY (%s) TBLPROPERTIES ('write.metadata.metrics.default' = 'none') AS
                SELECT range AS id, range %% 2 AS parity, %s AS x FROM range(40)
                """.formatted(layout, value));
    }
}
