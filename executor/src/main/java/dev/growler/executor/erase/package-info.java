/** ERASE and DROP COLUMN … PURGE, which remove data with every trace of it. */
package dev.growler.executor.erase;
