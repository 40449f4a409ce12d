/** Makes SQL for DuckDB out of the user's text, or a view's: its parameters, variables and special table references. */
package dev.growler.planner.statement;
