/** Plans what SYNC writes: the tables that mirror a database, and the state of its change capture. */
package dev.growler.ingest.mirror;
