/** The messages of PostgreSQL's protocol 3, as bytes. */
package dev.growler.server.wire;
