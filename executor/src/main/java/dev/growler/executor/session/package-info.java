/** What one connection keeps between statements: its settings, its transactions and its view of the catalog. */
package dev.growler.executor.session;
