/** The user's files that a statement reads: local copies of objects and pipes, and the check that none has changed. */
package dev.growler.executor.files;
