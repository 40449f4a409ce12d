/** The command line: its options, and the choice between running scripts and opening the shell. */
package dev.growler.shell;
