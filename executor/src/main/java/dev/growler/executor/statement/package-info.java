/** Runs one statement: its attempts within a transaction, and the operation that each kind of plan comes to. */
package dev.growler.executor.statement;
