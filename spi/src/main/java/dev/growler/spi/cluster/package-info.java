/** What the engine and a cluster know of each other. It uses only the JDK, as the two may have class loaders of their own. */
@NullMarked
package dev.growler.spi.cluster;

import org.jspecify.annotations.NullMarked;
