/** Plans the refresh of one materialized view. */
package dev.growler.planner.refresh;
