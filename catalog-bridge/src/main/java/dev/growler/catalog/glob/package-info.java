/** Finds the files that a path, a glob or a folder stands for, by the same rules on a disk and in an object store. */
package dev.growler.catalog.glob;
