/** Files: where a location lies, durable local reads and writes, and the journal that lets a failure leave no trace. */
package dev.growler.catalog.storage;
