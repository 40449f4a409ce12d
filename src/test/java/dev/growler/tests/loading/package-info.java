/** What COPY INTO does that an SQL script cannot say: its result, rival loads, and the manual's examples. */
package dev.growler.tests.loading;
