/** Settles the types of spelled values, and converts each exactly or not at all. */
package dev.growler.formats.types;
