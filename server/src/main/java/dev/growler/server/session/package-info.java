/** What one client has going: its prepared statements, portals, transaction and settings. */
package dev.growler.server.session;
