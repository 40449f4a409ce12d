/** What the files that users load are read as: their types, their rows, and what is wrong with them. */
package dev.growler.tests.input;
