package dev.growler.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the server keeps of a password for SCRAM-SHA-256. Its text is the one that PostgreSQL stores. */
public final class Verifier {
    static final ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_256;
    static final SecureRandom RANDOM = new SecureRandom();

    private static final int ITERATIONS = 4096;
    private static final int SALT_BYTES = 16;
    private static final Pattern TEXT = Pattern.compile(
            "SCRAM-SHA-256\\$([1-9]\\d{0,8}):((?:[\\p{Alnum}+/]{4})*[\\p{Alnum}+/]{2}(?:==|[\\p{Alnum}+/][\\p{Alnum}+/=]))\\$([\\p{Alnum}+/]{43}=):([\\p{Alnum}+/]{43}=)");

    private final int iterations;
    private final byte[] salt;
    private final byte[] storedKey;
    private final byte[] serverKey;

    private Verifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
        this.iterations = iterations;
        this.salt = salt;
        this.storedKey = storedKey;
        this.serverKey = serverKey;
    }

    public static Verifier of(String password) {
        if (password.isEmpty()) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "A password cannot be empty");
        }
        byte[] salt = ScramFunctions.salt(SALT_BYTES, RANDOM);
        byte[] salted = ScramFunctions.saltedPassword(
                MECHANISM, StringPreparation.POSTGRESQL_PREPARATION, password.toCharArray(), salt, ITERATIONS);
        return new Verifier(
                ITERATIONS,
                salt,
                ScramFunctions.storedKey(MECHANISM, ScramFunctions.clientKey(MECHANISM, salted)),
                ScramFunctions.serverKey(MECHANISM, salted));
    }

    /** A password that nobody can guess. */
    public static String newPassword() {
        return HexFormat.of().formatHex(ScramFunctions.salt(SALT_BYTES, RANDOM));
    }

    static Optional<Verifier> parse(String text) {
        Base64.Decoder base64 = Base64.getDecoder();
        return Optional.of(TEXT.matcher(text))
                .filter(Matcher::matches)
                .map(parts -> new Verifier(
                        Integer.parseInt(parts.group(1)),
                        base64.decode(parts.group(2)),
                        base64.decode(parts.group(3)),
                        base64.decode(parts.group(4))));
    }

    /** One that no password fits, with a salt that depends only on this verifier and the name. An unknown user then looks like any other. */
    Verifier decoyFor(String user) {
        byte[] derived = ScramFunctions.hmac(MECHANISM, serverKey, ("user " + user).getBytes(UTF_8));
        return new Verifier(
                iterations,
                Arrays.copyOf(derived, SALT_BYTES),
                ScramFunctions.salt(storedKey.length, RANDOM),
                serverKey);
    }

    /** The salt and the iterations, as the client is told them. */
    String challenge() {
        return "s=%s,i=%d".formatted(base64(salt), iterations);
    }

    boolean accepts(byte[] proof, String exchange) {
        return proof.length == storedKey.length
                && ScramFunctions.verifyClientProof(MECHANISM, proof, storedKey, exchange);
    }

    String signature(String exchange) {
        return base64(ScramFunctions.serverSignature(MECHANISM, serverKey, exchange));
    }

    public String text() {
        return "SCRAM-SHA-256$%d:%s$%s:%s".formatted(iterations, base64(salt), base64(storedKey), base64(serverKey));
    }

    static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
