/** Decides which of a statement's data work runs on a cluster, and runs it there. The commit stays with the driver. */
package dev.growler.cluster;
