/** The state of a connection on which plans depend. */
package dev.growler.planner.settings;
