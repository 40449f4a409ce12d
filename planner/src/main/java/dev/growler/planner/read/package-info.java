/** Finds the tables that a query reads, by having DuckDB bind it to stand-ins, and plans the files for each. */
package dev.growler.planner.read;
