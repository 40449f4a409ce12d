/** Values as files spell them, before they have types. */
package dev.growler.executor.input.value;
