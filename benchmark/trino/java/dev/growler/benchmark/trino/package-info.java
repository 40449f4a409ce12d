/** The program that runs Trino for the benchmark. */
package dev.growler.benchmark.trino;
