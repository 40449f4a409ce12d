/** Runs DISCOVER, SYNC and DROP SYNC. */
package dev.growler.ingest.sync;
