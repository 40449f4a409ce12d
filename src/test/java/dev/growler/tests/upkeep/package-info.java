/** Upkeep that SQL cannot judge: the age of files, links, rival writers and copied folders. */
package dev.growler.tests.upkeep;
