/** What an add-on provides so that tables can lie in its object store. */
package dev.growler.spi.store;
