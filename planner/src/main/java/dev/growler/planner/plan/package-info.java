/** Plans, and their parts: what the executor is asked to do. All are immutable values. */
package dev.growler.planner.plan;
