/** TPC-H's rows and queries. */
package dev.growler.benchmark.tpch;
