/** From a TARGET and its properties, in Iceberg's or PyIceberg's words, to an open catalog. */
package dev.growler.catalog.open;
