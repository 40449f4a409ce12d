package dev.growler.server.auth;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The server's certificate and its key. */
public final class Tls {
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN PRIVATE KEY-----([\\s\\p{Alnum}+/=]+)-----END PRIVATE KEY-----");
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private final SSLContext context;

    private Tls(SSLContext context) {
        this.context = context;
    }

    /** Reads PEM files: the certificate, followed by those of its chain, and the key in PKCS #8. */
    public static Tls read(Path certificates, Path key) {
        try (InputStream in = Files.newInputStream(certificates)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (chain.length == 0) {
                throw new GeneralSecurityException("there is no certificate");
            }
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("server", keyOf(chain[0], key), new char[0], chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return new Tls(context);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot use %s and %s for TLS: %s"
                            .formatted(
                                    certificates,
                                    key,
                                    e instanceof NoSuchFileException
                                            ? e.getMessage() + " does not exist"
                                            : e.getMessage()),
                    e);
        }
    }

    /** The server's end of an encrypted connection over this socket. */
    public Socket over(Socket socket) throws IOException {
        return context.getSocketFactory().createSocket(socket, null, true);
    }

    private static PrivateKey keyOf(Certificate certificate, Path file) throws IOException, GeneralSecurityException {
        Matcher pem = KEY.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw new GeneralSecurityException(
                    "the key must be in PKCS #8, without a password. openssl pkcs8 -topk8 -nocrypt converts one");
        }
        String algorithm = certificate.getPublicKey().getAlgorithm();
        PrivateKey key = KeyFactory.getInstance(algorithm)
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
        Signature test = Signature.getInstance(SIGNATURES.getOrDefault(algorithm, algorithm));
        test.initSign(key);
        byte[] signed = test.sign();
        test.initVerify(certificate.getPublicKey());
        if (!test.verify(signed)) {
            throw new GeneralSecurityException("the key is not the certificate's");
        }
        return key;
    }
}
