package dev.growler.cluster.task;

/** The rows that one stage sends. Its number tells them from others that a task receives. */
public record ShuffleChannel(int number, ShuffleSchema shuffleSchema) {}
