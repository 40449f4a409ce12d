/** Rewrites the absolute locations in the metadata of a table or view whose folder has been moved or copied. */
package dev.growler.catalog.relocate;
