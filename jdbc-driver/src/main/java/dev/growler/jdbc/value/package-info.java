/** Values on their way between JDBC's classes and the executor's: parameters, getters, dates and times, nested types. */
package dev.growler.jdbc.value;
