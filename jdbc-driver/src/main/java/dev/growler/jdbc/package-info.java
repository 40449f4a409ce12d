/** The JDBC driver: thin {@code java.sql} classes over the executor's session. */
package dev.growler.jdbc;
