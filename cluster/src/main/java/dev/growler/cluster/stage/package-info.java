/** Runs tasks on a cluster, and divides what they send among the next. */
@NullMarked
package dev.growler.cluster.stage;

import org.jspecify.annotations.NullMarked;
