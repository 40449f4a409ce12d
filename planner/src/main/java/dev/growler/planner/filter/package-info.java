/** Turns the filters in DuckDB's plan into Iceberg expressions that might match. What is in doubt is widened. */
package dev.growler.planner.filter;
