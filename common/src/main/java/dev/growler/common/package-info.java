/** What every module shares: the one exception that reaches users, and its SQLSTATEs. */
package dev.growler.common;
