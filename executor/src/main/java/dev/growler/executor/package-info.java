/** The engine and its sessions: what a front end calls to have statements planned, run and committed. */
package dev.growler.executor;
