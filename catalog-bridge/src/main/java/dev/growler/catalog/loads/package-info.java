/** The record of what has been loaded into a table, which is committed with the rows. */
package dev.growler.catalog.loads;
