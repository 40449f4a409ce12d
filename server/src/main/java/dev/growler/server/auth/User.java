package dev.growler.server.auth;

/** Someone who may connect. */
public record User(String name, boolean mayWrite, Verifier verifier) {}
