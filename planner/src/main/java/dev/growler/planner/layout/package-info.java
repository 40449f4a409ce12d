/** Defines and changes a table's partitioning and sort order. */
package dev.growler.planner.layout;
