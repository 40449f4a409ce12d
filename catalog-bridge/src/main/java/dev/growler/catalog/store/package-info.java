/** What each kind of catalog implements, and what it can and cannot do. */
package dev.growler.catalog.store;
