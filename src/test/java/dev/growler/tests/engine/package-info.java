/** The engine's behaviour where it takes more than SQL to see it: positions of errors, folders, and connections. */
package dev.growler.tests.engine;
