/**
 * Works out how the rows of a query have changed, from the changes of its tables. Each part of the query finds the keys that its
 * inputs' changes touch, and is evaluated for only those keys, before and after. DuckDB evaluates the user's own clauses throughout.
 */
package dev.growler.planner.incremental;
