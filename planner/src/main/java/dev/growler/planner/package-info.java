/** Turns a statement and the state of its tables into an immutable plan. Nothing here writes to a table. */
package dev.growler.planner;
