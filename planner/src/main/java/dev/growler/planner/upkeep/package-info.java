/** The statements and procedures that look after tables: compaction, retention, history and checks. */
package dev.growler.planner.upkeep;
