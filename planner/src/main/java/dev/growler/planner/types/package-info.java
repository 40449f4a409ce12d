/** Converts values between types exactly, or marks them as bad. */
package dev.growler.planner.types;
