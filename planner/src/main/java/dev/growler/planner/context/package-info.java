/** What every statement is planned with: the catalog's names, the user's text, and DuckDB to ask about queries. */
package dev.growler.planner.context;
