/** Has DuckDB write data and delete files, and describes them as Iceberg's manifests will. */
package dev.growler.executor.worker.write;
