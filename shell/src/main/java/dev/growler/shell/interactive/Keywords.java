package dev.growler.shell.interactive;

import dev.growler.common.Sql;
import java.util.Locale;
import java.util.Set;

/** The words to colour and to complete. Those that often name columns are left out. */
final class Keywords {
    static final Set<String> ALL = Set.of("""
            ADD ALL ALTER AND ANTI AS ASC ASOF ASSERT BEGIN BETWEEN BRANCH BY CALL CASE CAST CHECK COLUMN COMMIT CONFLICT
            CONSTRAINT COPY CREATE CROSS DEALLOCATE DEFAULT DELETE DESC DESCRIBE DISCOVER DISTINCT DO DROP ELSE END ERASE EXCEPT
            EXECUTE EXISTS EXPLAIN FALSE FOR FROM FULL GENERATED GROUP HAVING IF ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS
            JOIN LATERAL LEFT LIKE LIMIT MACRO MATCHED MATERIALIZED MERGE NOT NOTHING NULL OFFSET ON OPTIMIZE OR ORDER OUTER OVER OVERWRITE
            PARTITION PARTITIONED PIVOT PREPARE PRIMARY PUBLISH QUALIFY RECURSIVE REFERENCES REFRESH RENAME REPLACE RESET RESTORE
            RETURNING RIGHT ROLLBACK SAVEPOINT SCHEMA SCHEMAS SELECT SEMI SET SHOW SORTED SUMMARIZE SYNC TABLE TABLES
            TBLPROPERTIES TEMPORARY THEN TO TRUE TRUNCATE UNDO UNDROP UNION UNIQUE UNPIVOT UPDATE USE USING VACUUM VALUES VIEW
            WHEN WHERE WINDOW WITH ZORDER""".split("\\s+"));

    private Keywords() {}

    static boolean has(String word) {
        return ALL.contains(word.toUpperCase(Locale.ROOT));
    }

    /** A name as it has to be typed. */
    static String quoted(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\d_]*") && !has(name)
                ? name
                : Sql.name(name).text();
    }
}
