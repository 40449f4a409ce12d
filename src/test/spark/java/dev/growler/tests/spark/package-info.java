/** The program that runs Spark for the tests in {@code dev.growler.tests.interop}. */
package dev.growler.tests.spark;
