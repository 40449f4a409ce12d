package dev.growler.benchmark;

/** What is timed on several engines, with its targets: at most so many times plain DuckDB's time, and so many times as fast as the best peer. */
enum Work {
    LOAD("Load lineitem, partitioned by month", 1.15, 3.5),
    QUERIES("The 22 queries", 1.1, 5.5),
    DELETE("DELETE of 1%, spread", 1.6, 2.5),
    MERGE("MERGE of 1%, spread", 1.25, 2.5),
    SCAN("Query 1 after three such merges", 1.5, 8),
    TOTALS("Four totals after those merges", 1.4, 8),
    INSERT("One-row INSERT", 0, 5),
    COLD("Cold start: create, insert, select", 1.5, 9),
    PLAIN_LOAD("Load lineitem, unpartitioned", 0, 1),
    UPSERT("Upsert of 1% of orders", 0, 20);

    final String title;
    final double againstDuck;
    final double againstPeers;

    /** Zero is no target. */
    Work(String title, double againstDuck, double againstPeers) {
        this.title = title;
        this.againstDuck = againstDuck;
        this.againstPeers = againstPeers;
    }
}
