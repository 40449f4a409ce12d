/** Transactions beside other writers, and under faults, kills and cancels. */
package dev.growler.tests.transactions;
