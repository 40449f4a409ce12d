/** Runs sqllogictest scripts over the JDBC driver. The scripts lie in {@code src/test/sql}, one feature a folder. */
package dev.growler.tests.sqllogic;
