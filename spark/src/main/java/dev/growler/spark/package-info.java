/** Has Spark schedule, shuffle and retry the engine's tasks. The engine has a class loader of its own, which Spark never sees. */
@NullMarked
package dev.growler.spark;

import org.jspecify.annotations.NullMarked;
