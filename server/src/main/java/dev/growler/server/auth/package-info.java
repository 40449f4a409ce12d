/** Who may connect: users, their passwords, and TLS. */
package dev.growler.server.auth;
