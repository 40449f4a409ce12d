/** The handlers of COPY INTO and SYNC. They take a load through its batches, and have the executor write and commit each. */
package dev.growler.ingest;
