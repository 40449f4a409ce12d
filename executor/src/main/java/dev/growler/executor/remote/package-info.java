/** Reads tables in object stores: chooses the row groups that a query needs. */
package dev.growler.executor.remote;
