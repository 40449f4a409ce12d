/** Opens files as bytes or text, under what the user has said of them. */
package dev.growler.formats.file;
