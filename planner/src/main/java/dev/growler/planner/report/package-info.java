/** Rows and texts that the planner already knows, as queries and as SQL for users to read. */
package dev.growler.planner.report;
