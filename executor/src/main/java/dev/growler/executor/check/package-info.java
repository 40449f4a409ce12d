/** CHECK TABLE: holds what a table's metadata says against the files themselves. */
package dev.growler.executor.check;
