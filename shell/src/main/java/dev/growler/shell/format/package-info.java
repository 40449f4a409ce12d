/** The output formats. Each streams a result in bounded memory. */
package dev.growler.shell.format;
