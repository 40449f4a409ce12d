/** Plans the statements that describe the catalog, and words what EXPLAIN says about scans. */
package dev.growler.planner.show;
