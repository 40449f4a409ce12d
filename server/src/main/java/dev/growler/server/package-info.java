/** The server's life: listening, admitting clients, watching their connections, and its work in the background. */
package dev.growler.server;
