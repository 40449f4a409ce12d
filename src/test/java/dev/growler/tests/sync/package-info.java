/** DISCOVER and SYNC, against real databases. */
package dev.growler.tests.sync;
