/** One connection's DuckDB instance: how it is set up, spoken to and cancelled, and what its errors mean. */
package dev.growler.executor.duck;
