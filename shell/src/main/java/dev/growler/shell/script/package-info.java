/** Bytes to statements: decodes a script strictly, and cuts it into statements as they arrive. */
package dev.growler.shell.script;
