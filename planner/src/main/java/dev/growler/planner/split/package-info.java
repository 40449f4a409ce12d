/** Proves from DuckDB's plan that a query can be split by rows, so that many tasks can each run a part of it. */
package dev.growler.planner.split;
