/** Does a statement's data work on a cluster, wherever that gives the same rows. */
@NullMarked
package dev.growler.executor.cluster;

import org.jspecify.annotations.NullMarked;
