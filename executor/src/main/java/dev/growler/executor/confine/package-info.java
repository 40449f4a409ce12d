/** Keeps a connection with {@code external_access=false} to its tables. */
package dev.growler.executor.confine;
