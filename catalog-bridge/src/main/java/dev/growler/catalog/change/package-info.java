/** The changes that a transaction can make to a table, each with the validations that its operation needs. */
package dev.growler.catalog.change;
