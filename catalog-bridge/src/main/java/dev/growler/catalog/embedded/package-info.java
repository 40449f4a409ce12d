/** The catalog that lives in a folder: Iceberg's JDBC catalog on a SQLite file, beside the tables. */
package dev.growler.catalog.embedded;
