/** The queries by which DuckDB reads plainly written files itself, and fails on anything else. */
package dev.growler.formats.quick;
