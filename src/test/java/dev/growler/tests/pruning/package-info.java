/** Which files a statement opens. Every other file is taken away while it runs, so lost pruning fails with no timing. */
package dev.growler.tests.pruning;
