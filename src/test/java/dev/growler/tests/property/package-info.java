/** Random statements on random tables, which must do here just what they do to a table of DuckDB's own. */
package dev.growler.tests.property;
