/** Reads topics through Iggy's own client. */
package dev.growler.addons.iggy;
