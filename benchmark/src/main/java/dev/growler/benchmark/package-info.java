/** The contests of docs/performance.md, and the command that runs them. */
package dev.growler.benchmark;
