/** What an add-on or a cluster implements. */
package dev.growler.spi;
