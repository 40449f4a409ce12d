package dev.growler.tests.sqllogic;

import java.util.Map;

/** A named set of connection properties. Every script must hold under every profile. */
public record Profile(String name, Map<String, String> properties) {
    public static final Profile DEFAULT = new Profile("default", Map.of());
}
