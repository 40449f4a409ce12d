/** TPC-H from text files to answers, beside plain DuckDB. */
package dev.growler.tests.tpch;
