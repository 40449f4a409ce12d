package dev.growler.tests.sqllogic;

import java.util.Map;

/** A named set of connection properties. Every script must hold under every profile, some with a {@link RivalWriter}. */
public record Profile(String name, Map<String, String> properties, boolean hasRival) {
    public static final Profile DEFAULT = new Profile("default", Map.of());

    /** Through the server, with pgjdbc. */
    static final Profile SERVED = new Profile("served", Map.of("external_access", "true"));

    public Profile(String name, Map<String, String> properties) {
        this(name, properties, false);
    }
}
