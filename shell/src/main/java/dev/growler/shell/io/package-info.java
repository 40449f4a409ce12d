/** The standard streams, and how wide and how safe a text is on a terminal. */
package dev.growler.shell.io;
