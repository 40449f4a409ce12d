/** The rows of COPY to and from the client. */
package dev.growler.server.copy;
