/** The seam between a plan and the place where its rows are read and written. */
@NullMarked
package dev.growler.executor.work;

import org.jspecify.annotations.NullMarked;
