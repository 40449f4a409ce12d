package dev.growler.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/**
 * Certificates for tests of TLS. They are encoded here because the JDK has no API that issues one,
 * and {@code keytool} would take several seconds.
 *
 * @param authority signed both servers' certificates
 * @param unrelated signed neither, so a client that trusts only it must refuse both
 * @param loopback is for 127.0.0.1 and localhost
 * @param otherHost is for other.invalid, so a client of 127.0.0.1 must refuse it
 */
public record Certificates(Authority authority, Authority unrelated, Server loopback, Server otherHost) {
    /** The password of every key store and trust store. */
    public static final String PASSWORD = "changeit";

    private static final int SEQUENCE = 0x30;
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;
    private static final byte[] VERSION_3 = hex("a003020102");
    private static final byte[] SHA256_WITH_RSA = hex("300d06092a864886f70d01010b0500");
    private static final byte[] IS_AUTHORITY = hex("300f0603551d130101ff040530030101ff");
    private static final byte[] ALTERNATIVE_NAMES = hex("0603551d11");

    /** A certificate authority: its certificate as PEM, and a PKCS12 store that trusts it. */
    public record Authority(Path certificate, Path trustStore) {}

    /** A server's certificate and its unencrypted PKCS8 key as PEM, and both as a PKCS12 store. */
    public record Server(Path certificate, Path key, Path keyStore) {}

    private record Issuer(String name, KeyPair keys) {}

    /** Writes new certificates into a folder. Only their owner can read the PEM keys. */
    public static Certificates in(Path folder) throws IOException, GeneralSecurityException {
        Files.createDirectories(folder);
        Issuer issuer = new Issuer("authority", newKeys());
        byte[] address = der(IP_ADDRESS, new byte[] {127, 0, 0, 1});
        return new Certificates(
                writeAuthority(folder, issuer),
                writeAuthority(folder, new Issuer("unrelated", newKeys())),
                writeServer(folder, issuer, "127.0.0.1", address, dnsName("localhost")),
                writeServer(folder, issuer, "other.invalid", dnsName("other.invalid")));
    }

    private static Authority writeAuthority(Path folder, Issuer issuer) throws IOException, GeneralSecurityException {
        Certificate certificate = issue(issuer, issuer.name(), issuer.keys(), IS_AUTHORITY);
        KeyStore store = emptyStore();
        store.setCertificateEntry(issuer.name(), certificate);
        return new Authority(
                writePem(folder.resolve(issuer.name() + ".crt"), "CERTIFICATE", certificate.getEncoded()),
                writeStore(folder.resolve(issuer.name() + ".p12"), store));
    }

    private static Server writeServer(Path folder, Issuer issuer, String name, byte[]... hosts)
            throws IOException, GeneralSecurityException {
        KeyPair keys = newKeys();
        byte[] extension = der(SEQUENCE, ALTERNATIVE_NAMES, der(0x04, der(SEQUENCE, hosts)));
        Certificate certificate = issue(issuer, name, keys, extension);
        KeyStore store = emptyStore();
        store.setKeyEntry(name, keys.getPrivate(), PASSWORD.toCharArray(), new Certificate[] {certificate});
        Path key = writePem(
                folder.resolve(name + ".key"), "PRIVATE KEY", keys.getPrivate().getEncoded());
        return new Server(
                writePem(folder.resolve(name + ".crt"), "CERTIFICATE", certificate.getEncoded()),
                Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------")),
                writeStore(folder.resolve(name + ".p12"), store));
    }

    /** Makes an X.509 certificate that is valid from 2000 on, without an end. */
    private static Certificate issue(Issuer issuer, String subject, KeyPair keys, byte[] extension)
            throws GeneralSecurityException {
        byte[] content = der(
                SEQUENCE,
                VERSION_3,
                der(0x02, BigInteger.valueOf(subject.hashCode()).abs().toByteArray()),
                SHA256_WITH_RSA,
                new X500Principal("CN=" + issuer.name()).getEncoded(),
                der(SEQUENCE, der(0x17, "000101000000Z".getBytes(UTF_8)), der(0x18, "99991231235959Z".getBytes(UTF_8))),
                new X500Principal("CN=" + subject).getEncoded(),
                keys.getPublic().getEncoded(),
                der(0xa3, der(SEQUENCE, extension)));
        Signature signer = Signature.getInstance("SHA256withRSA");
        signer.initSign(issuer.keys().getPrivate());
        signer.update(content);
        byte[] signed = der(SEQUENCE, content, SHA256_WITH_RSA, der(0x03, new byte[1], signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    /** Encodes one DER value: its tag, its length and its parts. */
    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (content.size() > 0xff) {
            value.write(0x82);
            value.write(content.size() >> 8);
        } else if (content.size() > 0x7f) {
            value.write(0x81);
        }
        value.write(content.size());
        value.writeBytes(content.toByteArray());
        return value.toByteArray();
    }

    private static byte[] dnsName(String host) {
        return der(DNS_NAME, host.getBytes(UTF_8));
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Path writeStore(Path file, KeyStore store) throws IOException, GeneralSecurityException {
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    private static Path writePem(Path file, String label, byte[] content) throws IOException {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n");
    }
}
