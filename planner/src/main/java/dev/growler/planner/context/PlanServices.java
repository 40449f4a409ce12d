package dev.growler.planner.context;

/** What the executor offers the planner during one statement. */
public record PlanServices(Analyzer analyzer, Lookup lookup, FileLocator files) {}
