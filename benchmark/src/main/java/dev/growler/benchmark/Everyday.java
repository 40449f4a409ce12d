package dev.growler.benchmark;

/** The everyday work that is measured beside the contests. */
enum Everyday {
    LOADS,
    RECORDS,
    STORES,
    REPEATED_QUERIES,
    CLICKHOUSE,
    SHORT_STATEMENTS,
    CHANGES,
    KEYS,
    VIEWS,
    CROWD,
    STREAM,
    FRAMES;

    void run(Arena arena, Stopwatch watch, double scale) {
        Runnable cases = switch (this) {
            case LOADS -> new LoadCases(arena, watch, scale)::run;
            case RECORDS -> new RecordCases(arena, watch, scale)::run;
            case STORES -> new StoreCases(arena, watch, scale)::run;
            case REPEATED_QUERIES -> new RepeatedQueries(arena, scale)::run;
            case SHORT_STATEMENTS -> new ShortCases(arena, watch, scale)::run;
            case CLICKHOUSE -> new ClickHouseQueries(arena, scale)::run;
            case CROWD -> new ServerCases(arena, watch, scale)::crowd;
            case STREAM -> new ServerCases(arena, watch, scale)::stream;
            case FRAMES -> new ServerCases(arena, watch, scale)::frames;
            case KEYS -> new KeyCases(arena, watch, scale)::run;
            case VIEWS -> new ViewCases(arena, watch, scale)::run;
            case CHANGES -> new ChangeCases(arena, watch, scale)::run;
        };
        cases.run();
    }
}
