/** Decides how a query is divided among tasks, and packs it for them. */
@NullMarked
package dev.growler.cluster.route;

import org.jspecify.annotations.NullMarked;
