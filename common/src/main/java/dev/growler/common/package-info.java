/** What every module shares: the exception that reaches users, how names match, and the one way to build SQL. */
package dev.growler.common;
