package dev.growler.benchmark;

/** The everyday work that is measured beside the contests. */
enum Everyday {
    REPEATED_QUERIES;

    void run(Arena arena, Stopwatch watch, double scale) {
        Runnable cases = switch (this) {
            case REPEATED_QUERIES -> new RepeatedQueries(arena, scale)::run;
        };
        cases.run();
    }
}
