/** The catalog as listings show it: for information_schema, SHOW and JDBC. */
package dev.growler.planner.directory;
