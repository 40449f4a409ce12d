/**
 * Other engines read what we write, and we what they write. Iceberg's Java library is always at hand; the tests
 * tagged {@code peers} need PyIceberg and Spark, and run under the Maven profile of that name.
 */
package dev.growler.tests.interop;
