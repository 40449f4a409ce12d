/** Plans the statements that create and drop schemas and tables. */
package dev.growler.planner.define;
