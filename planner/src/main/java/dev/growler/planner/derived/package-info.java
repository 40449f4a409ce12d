/** What is stored of a materialized view: its definition, and the state of the sources that its rows reflect. */
package dev.growler.planner.derived;
