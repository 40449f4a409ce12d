/** The listings of {@code DatabaseMetaData}. They are made in memory, and so leave an open result as it is. */
package dev.growler.jdbc.metadata;
