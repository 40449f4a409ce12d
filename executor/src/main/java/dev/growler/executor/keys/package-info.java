/** Holds the files that a statement has added against the table's keys, and again against those of rival writers. */
package dev.growler.executor.keys;
