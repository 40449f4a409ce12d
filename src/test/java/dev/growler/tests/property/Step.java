package dev.growler.tests.property;

/** A statement for us, and what does the same to DuckDB's table: nothing, if it only concerns files. */
record Step(String ours, String plain) {
    static Step both(String sql) {
        return new Step(sql, sql);
    }

    static Step oursAlone(String sql) {
        return new Step(sql, "");
    }
}
