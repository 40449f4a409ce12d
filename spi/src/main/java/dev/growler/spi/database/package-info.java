/** What SYNC needs of a live database. An add-on provides it. */
package dev.growler.spi.database;
