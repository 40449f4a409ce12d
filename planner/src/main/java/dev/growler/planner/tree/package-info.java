/**
 * DuckDB's parse trees and plans, as typed views of the JSON that it gives. No other package knows the names in that JSON.
 * A part that a node lacks reads as an empty list, an empty text, or a view of the kind {@code OTHER}.
 */
package dev.growler.planner.tree;
