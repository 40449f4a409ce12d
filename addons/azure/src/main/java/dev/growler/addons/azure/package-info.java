/** Azure Storage, with or without a hierarchical namespace. */
package dev.growler.addons.azure;
