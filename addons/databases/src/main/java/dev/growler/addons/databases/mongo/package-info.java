/** MongoDB. */
package dev.growler.addons.databases.mongo;
