/** Iceberg's types, values and transforms as DuckDB spells them, and DuckDB's text as Iceberg's values. */
package dev.growler.catalog.types;
