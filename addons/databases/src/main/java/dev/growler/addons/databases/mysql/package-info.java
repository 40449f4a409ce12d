/** MySQL. */
package dev.growler.addons.databases.mysql;
