package dev.growler.tests.tpch;

import java.nio.file.Path;

/** The changes that both engines make. */
final class Workload {
    private Workload() {}

    /** Every hundredth line of each month, starting with its first, so that every partition changes. */
    static String exportChanges(Path file) {
        return """
                COPY (
                    SELECT * EXCLUDE (place) REPLACE (
                               l_linenumber + if(action = 'insert', 10, 0) AS l_linenumber,
                               l_shipdate + if(action = 'move', 45, 0) AS l_shipdate,
                               CAST(l_quantity + 1 AS DECIMAL(15, 2)) AS l_quantity,
                               CAST(l_extendedprice + 100 AS DECIMAL(15, 2)) AS l_extendedprice)
                    FROM (SELECT *,
                                 row_number() OVER (PARTITION BY date_trunc('month', l_shipdate)
                                                    ORDER BY l_orderkey, l_linenumber) - 1 AS place,
                                 CASE place // 100 %% 10
                                     WHEN 1 THEN 'delete' WHEN 2 THEN 'insert' WHEN 3 THEN 'move' ELSE 'update'
                                 END AS action
                          FROM lineitem)
                    WHERE place %% 100 = 0
                ) TO '%s'
                """.formatted(file);
    }

    static String merge(Path changes) {
        return """
                MERGE INTO lineitem t USING '%s' s ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
                WHEN MATCHED AND s.action = 'delete' THEN DELETE
                WHEN MATCHED THEN
                    UPDATE SET l_shipdate = s.l_shipdate, l_quantity = s.l_quantity, l_extendedprice = s.l_extendedprice
                WHEN NOT MATCHED THEN
                    INSERT VALUES (s.l_orderkey, s.l_partkey, s.l_suppkey, s.l_linenumber, s.l_quantity,
                                   s.l_extendedprice, s.l_discount, s.l_tax, s.l_returnflag, s.l_linestatus,
                                   s.l_shipdate, s.l_commitdate, s.l_receiptdate, s.l_shipinstruct, s.l_shipmode,
                                   s.l_comment)
                """.formatted(changes);
    }
}
