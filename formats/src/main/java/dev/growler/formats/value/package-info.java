/** Values as files spell them, before they have types. */
package dev.growler.formats.value;
