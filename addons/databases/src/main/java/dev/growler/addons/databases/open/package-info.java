/** The add-on's entrance, which chooses the source for an address. */
package dev.growler.addons.databases.open;
