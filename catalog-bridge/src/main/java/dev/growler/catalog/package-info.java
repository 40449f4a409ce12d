/** Catalogs as the engine sees them, and the transactions that read and change them. */
package dev.growler.catalog;
