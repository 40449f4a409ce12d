/** Decides which snapshots and files a table no longer needs: VACUUM, its two procedures, and PURGE. */
package dev.growler.planner.retention;
