/** Refreshes materialized views, each after those that it reads. */
package dev.growler.executor.refresh;
