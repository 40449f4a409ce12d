package dev.growler.shell.run;

/** What a run of scripts does about failures and commits. */
public record RunPolicy(boolean continueOnError, boolean singleTransaction, boolean dryRun) {}
