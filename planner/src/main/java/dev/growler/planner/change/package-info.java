/** Plans INSERT, and lowers UPDATE, DELETE and MERGE to one relation of changes. */
package dev.growler.planner.change;
