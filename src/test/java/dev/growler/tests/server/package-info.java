/** The server, as PostgreSQL's clients meet it. */
package dev.growler.tests.server;
