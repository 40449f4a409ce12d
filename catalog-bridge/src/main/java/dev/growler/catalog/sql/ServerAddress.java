package dev.growler.catalog.sql;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Urls;
import dev.growler.spi.database.MysqlParameters;
import dev.growler.spi.database.PostgresTls;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.util.PropertyUtil;

/** A database's address, from SQLAlchemy's spelling: {@code postgresql+driver://user:password@host:port/name?key=value}. */
record ServerAddress(boolean mysql, String url, Map<String, String> settings) {
    private static final Pattern PARTS =
            Pattern.compile("[^:]+://(?:([^:/@]*)(?::(.*))?@)?([^/?@]*)/([^/?@]+)(?:\\?(.*))?");

    /** The parameters of TLS that MariaDB's driver reads. */
    private static final Pattern MARIADB_TLS = Pattern.compile(
            "sslMode|use(SSL|Ssl)|serverSslCert|(key|trust)Store(Password|Type)?|(client|trust)CertificateKeyStore(Url|Password|Type)"
                    + "|fallbackToSystem(Key|Trust)Store|enabledSsl(CipherSuites|Protocols)|tlsSocketType|trustServerCertificate|disableSslHostnameVerification");

    static ServerAddress of(boolean mysql, Map<String, String> properties) {
        Matcher parts = PARTS.matcher(properties.getOrDefault(CatalogProperties.URI, ""));
        String scheme = mysql ? "mysql" : "postgresql";
        if (!parts.matches()) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT,
                    "Write the catalog's address as " + scheme + "://user:password@host:port/database");
        }
        var settings = new HashMap<>(
                mysql
                        ? Map.of("connectTimeout", "10000", "socketTimeout", "30000", "allowPublicKeyRetrieval", "true")
                        : Map.of(
                                "connectTimeout",
                                "10",
                                "loginTimeout",
                                "20",
                                "socketTimeout",
                                "30",
                                "ApplicationName",
                                "growler"));
        settings.putAll(PropertyUtil.filterProperties(properties, Set.of("user", "password")::contains));
        settings.putAll(PropertyUtil.propertiesWithPrefix(properties, "jdbc."));
        Optional.ofNullable(parts.group(1)).ifPresent(user -> settings.put("user", Urls.decode(user)));
        Optional.ofNullable(parts.group(2)).ifPresent(password -> settings.put("password", Urls.decode(password)));
        settings.putAll(Urls.parameters(parts.group(5)));
        if (!mysql) {
            settings.putAll(PostgresTls.impliedBy(settings));
        }
        String host = parts.group(3).isEmpty() ? "localhost" : parts.group(3);
        return new ServerAddress(
                mysql,
                "jdbc:%s://%s/%s".formatted(mysql ? "mariadb" : scheme, host, parts.group(4)),
                Map.copyOf(
                        mysql
                                ? MysqlParameters.checked(
                                        settings,
                                        MARIADB_TLS.asMatchPredicate(),
                                        "sslMode=verify-full&serverSslCert=FILE")
                                : settings));
    }

    /** Without its settings, which hold the password. */
    @Override
    public String toString() {
        return url.substring("jdbc:".length()).replaceFirst("^mariadb", "mysql");
    }
}
