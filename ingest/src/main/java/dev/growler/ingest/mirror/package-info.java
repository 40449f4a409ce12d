/** Plans what SYNC writes: the tables that mirror a database, and the ledger of its change capture. */
package dev.growler.ingest.mirror;
