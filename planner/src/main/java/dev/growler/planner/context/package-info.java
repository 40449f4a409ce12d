/** What every statement is planned against: the catalog's names, the connection's settings, and DuckDB to ask. */
package dev.growler.planner.context;
