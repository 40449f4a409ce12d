/** Sessions: what the JDBC driver calls to have statements planned, run and committed. */
package dev.growler.executor;
