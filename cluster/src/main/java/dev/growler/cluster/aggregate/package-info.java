/** Splits aggregates into a part for tasks and a part for the driver. */
@NullMarked
package dev.growler.cluster.aggregate;

import org.jspecify.annotations.NullMarked;
