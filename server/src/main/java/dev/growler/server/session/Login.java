package dev.growler.server.session;

import dev.growler.server.auth.User;
import java.util.Map;

/** A client that has proved who it is, with the settings that it has asked for. */
public record Login(User user, int processId, Map<String, String> parameters) {}
