/** Names and values as a user would write them. */
package dev.growler.planner.text;
