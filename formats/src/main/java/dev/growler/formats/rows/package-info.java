/** Splits CSV, JSON and sheets into rows of spelled values, and tells a table from what stands around it. */
package dev.growler.formats.rows;
