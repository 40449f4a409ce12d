/** The data work: some files in, a query, data and delete files out. It knows storage, but no catalog, and commits nothing. */
package dev.growler.executor.worker;
