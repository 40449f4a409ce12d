/** PostgreSQL, whose values stay in its own spelling all the way to DuckDB. */
package dev.growler.addons.databases.postgres;
