/** Runs statements over JDBC and reports what they did. Scripts and the shell share it. */
package dev.growler.shell.run;
