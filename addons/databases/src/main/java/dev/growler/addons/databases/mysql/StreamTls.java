package dev.growler.addons.databases.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.Urls;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The settings that give the log's client the same TLS as the driver has. That client reads none of the driver's properties. */
final class StreamTls {
    private static final Map<PropertyKey, String> NAMES = Map.of(
            PropertyKey.sslMode, "database.ssl.mode",
            PropertyKey.trustCertificateKeyStoreUrl, "database.ssl.truststore",
            PropertyKey.trustCertificateKeyStorePassword, "database.ssl.truststore.password",
            PropertyKey.clientCertificateKeyStoreUrl, "database.ssl.keystore",
            PropertyKey.clientCertificateKeyStorePassword, "database.ssl.keystore.password");

    private StreamTls() {}

    /** The driver is asked, because it derives the mode from older properties such as {@code verifyServerCertificate}. */
    static Map<String, String> settings(SqlConnection connection) {
        PropertySet properties =
                connection.use(open -> open.unwrap(JdbcConnection.class).getPropertySet());
        var settings = new HashMap<String, String>();
        NAMES.forEach((key, name) -> Optional.ofNullable(
                        properties.getProperty(key).getValue())
                .map(Object::toString)
                .map(value -> name.endsWith("store") ? Urls.decode(value.replaceFirst("^file:(//)?", "")) : value)
                .ifPresent(value -> settings.put(name, value)));
        return settings;
    }
}
