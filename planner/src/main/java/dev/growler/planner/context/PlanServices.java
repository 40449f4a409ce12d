package dev.growler.planner.context;

import java.util.function.Consumer;

/** What the executor offers the planner during one statement. */
public record PlanServices(Analyzer analyzer, Lookup lookup, FileLocator files, Consumer<String> notices) {}
