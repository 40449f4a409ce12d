/** What a table's properties demand of its rows: constraints, defaults, generated columns and declared types. */
package dev.growler.planner.rules;
