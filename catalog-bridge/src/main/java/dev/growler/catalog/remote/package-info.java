/** The catalogs that are services: REST, Glue and Hive. They take no lock, and an answer of theirs can be lost. */
package dev.growler.catalog.remote;
