package dev.growler.spi.database;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The parameters of a MySQL URL. Both drivers pass over a name that they do not know, and would then connect without the TLS that it asks for. */
public final class MysqlParameters {
    private static final Set<String> AUTHORITIES = Set.of("serverSslCert", "trustStore", "trustCertificateKeyStoreUrl");

    private MysqlParameters() {}

    /** Whether they say if TLS is to be used. */
    public static boolean hasMode(Map<String, String> parameters) {
        return parameters.keySet().stream().anyMatch(name -> name.matches("(?i)sslMode|useSSL"));
    }

    /**
     * Accepts the other clients' spellings of {@code sslMode}, and refuses any other unknown parameter of TLS. Naming an authority
     * without a mode has the certificate verified, as in MySQL's own client.
     *
     * @param example the driver's parameters for a verified connection
     */
    public static Map<String, String> checked(
            Map<String, String> parameters, Predicate<String> isKnown, String example) {
        var checked = new LinkedHashMap<String, String>();
        parameters.forEach((given, value) -> {
            String name = given.matches("(?i)ssl[-_]?mode") ? "sslMode" : given;
            if (name.matches("(?i).*(ssl|tls|cert|trust|keystore).*") && !isKnown.test(name)) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "The driver for MySQL has no parameter %s. For TLS, write %s".formatted(name, example));
            }
            checked.put(name, value);
        });
        if (!hasMode(checked) && checked.keySet().stream().anyMatch(AUTHORITIES::contains)) {
            checked.put("sslMode", "VERIFY_CA");
        }
        return checked;
    }
}
