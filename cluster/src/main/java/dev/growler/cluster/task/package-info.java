/** What a cluster's task is given, and how it runs. */
@NullMarked
package dev.growler.cluster.task;

import org.jspecify.annotations.NullMarked;
