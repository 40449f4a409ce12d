/** pg_catalog. Its definitions are SQL in the resources; these classes supply the facts, and translate the queries that read it. */
package dev.growler.server.catalog;
