package dev.growler.catalog.remote;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.iceberg.rest.auth.TLSConfigurer;

/** Has the REST client trust the certificates of a PEM file, in place of the JDK's. Iceberg makes it by its name. */
public final class TrustedAuthorities implements TLSConfigurer {
    /** The file's property, under PyIceberg's name. */
    static final String BUNDLE = "ssl.cabundle";

    private String bundle = "";

    @Override
    public void initialize(Map<String, String> properties) {
        bundle = properties.getOrDefault(BUNDLE, "");
    }

    @Override
    public SSLContext sslContext() {
        try (InputStream pem = Files.newInputStream(Path.of(bundle))) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("authority" + trusted.size(), certificate);
            }
            var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            var context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT,
                    "Cannot read PEM certificates from %s, which %s names".formatted(bundle, BUNDLE),
                    e);
        }
    }
}
