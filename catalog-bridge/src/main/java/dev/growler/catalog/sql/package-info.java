/** Iceberg's JDBC catalog, with a database transaction around several of its calls. */
package dev.growler.catalog.sql;
