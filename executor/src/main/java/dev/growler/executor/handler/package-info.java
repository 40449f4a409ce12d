/** The handler of each kind of statement. */
package dev.growler.executor.handler;
