/**
 * The parts of {@code java.sql} that the driver lacks, kept apart so that its classes show only what they do. Each
 * method throws a {@link java.sql.SQLFeatureNotSupportedException} that names it.
 */
package dev.growler.jdbc.unsupported;
