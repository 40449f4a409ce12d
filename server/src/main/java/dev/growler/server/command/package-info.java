/** The statements that the server answers itself, such as DECLARE or SHOW, and how they are told from the engine's. */
package dev.growler.server.command;
