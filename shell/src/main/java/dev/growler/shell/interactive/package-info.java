/** The shell on a terminal. The only package that loads JLine. */
package dev.growler.shell.interactive;
