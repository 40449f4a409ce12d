/** Takes over what others have written, where it lies: plain Parquet files, and whole tables. */
package dev.growler.planner.adopt;
