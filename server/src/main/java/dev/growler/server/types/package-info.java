/** PostgreSQL's types, and our values in their text and binary forms. */
package dev.growler.server.types;
