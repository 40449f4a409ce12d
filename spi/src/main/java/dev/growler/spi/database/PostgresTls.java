package dev.growler.spi.database;

import dev.growler.common.Names;
import java.util.Map;

/** Spells out what a PostgreSQL URL's parameters ask of TLS, where the JDBC driver or Debezium would check less than that. */
public final class PostgresTls {
    private static final String MODE = "sslmode";
    private static final String ROOT = "sslrootcert";

    private PostgresTls() {}

    /** The parameters to add or replace. As in psql, a root certificate is checked even if the mode is only {@code require}. */
    public static Map<String, String> impliedBy(Map<String, String> parameters) {
        String mode = Names.fold(parameters.getOrDefault(MODE, ""));
        if (mode.isEmpty()
                && Names.fold(parameters.getOrDefault("ssl", "false")).matches("true|")) {
            return Map.of(MODE, "verify-full");
        }
        return parameters.containsKey(ROOT) && mode.matches("|allow|prefer|require")
                ? Map.of(MODE, "verify-ca")
                : Map.of();
    }
}
