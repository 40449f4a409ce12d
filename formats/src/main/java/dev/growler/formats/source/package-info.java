/** What a load asks of a reader of files, and what it gets back. */
package dev.growler.formats.source;
