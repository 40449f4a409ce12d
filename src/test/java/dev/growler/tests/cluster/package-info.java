/** Statements whose data work is done by tasks: in this process, and on Spark. */
package dev.growler.tests.cluster;
