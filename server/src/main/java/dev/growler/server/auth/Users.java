package dev.growler.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.wire.ByteSource;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The users of a server, and the exchange in which a client proves to be one. */
public final class Users {
    /** The one user of a server that has no file of them. */
    public static final String DEFAULT = "growler";

    private static final int NONCE_CHARACTERS = 24;
    private static final int AUTHENTICATED = 0;
    private static final int OFFER = 10;
    private static final int CHALLENGE = 11;
    private static final int OUTCOME = 12;

    private static final Pattern LINE = Pattern.compile("([^:]+):(reader|writer):(.*)");
    private static final Pattern FIRST_MESSAGE = Pattern.compile("([ny],,)(n=[^,]*,r=([!-+\\--~]+)(?:,.*)?)");
    private static final Pattern FINAL_MESSAGE =
            Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([\\p{Alnum}+/]{43}=)");

    private final Map<String, User> byName;
    private final Verifier secret;

    private Users(Map<String, User> byName) {
        this.byName = byName;
        this.secret = byName.values().iterator().next().verifier();
    }

    public static Users withPassword(String password) {
        return new Users(Map.of(DEFAULT, new User(DEFAULT, true, Verifier.of(password))));
    }

    /** Reads lines of the form {@code name:reader:verifier} or {@code name:writer:verifier}. */
    public static Users read(Path file) {
        List<String> lines;
        try {
            lines = Files.readAllLines(file);
        } catch (IOException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot read the users in %s: %s".formatted(file, e), e);
        }
        var users = new LinkedHashMap<String, User>();
        for (int i = 0; i < lines.size(); i++) {
            String text = lines.get(i).strip();
            if (text.isEmpty() || text.startsWith("#")) {
                continue;
            }
            String place = file + ":" + (i + 1);
            Matcher line = LINE.matcher(text);
            if (!line.matches()) {
                throw invalid(place, "a line must be name:reader:verifier or name:writer:verifier");
            }
            Verifier verifier = Verifier.parse(line.group(3))
                    .orElseThrow(() -> invalid(
                            place, "the last field must be a verifier, which growler --verifier makes of a password"));
            if (users.put(line.group(1), new User(line.group(1), line.group(2).equals("writer"), verifier)) != null) {
                throw invalid(place, "the user " + line.group(1) + " is there twice");
            }
        }
        if (users.isEmpty()) {
            throw invalid(file.toString(), "it has no user");
        }
        return new Users(users);
    }

    /** Has the client prove by SCRAM-SHA-256 that it knows the password of this user. */
    public User authenticate(String name, MessageReader in, MessageWriter out) {
        Optional<User> user = Optional.ofNullable(byName.get(name));
        Verifier verifier = user.map(User::verifier).orElse(secret.decoyFor(name));
        out.send(
                'R',
                body -> body.int32(OFFER).string(Verifier.MECHANISM.getName()).int8(0));
        out.flush();

        ByteSource opening = in.proof();
        if (!opening.string().equals(Verifier.MECHANISM.getName())) {
            throw opening.malformed("the server offers only SCRAM-SHA-256");
        }
        Matcher first = match(FIRST_MESSAGE, opening.ending(opening.bytes(opening.int32())));
        String nonce = first.group(3) + ScramFunctions.nonce(NONCE_CHARACTERS, Verifier.RANDOM);
        String challenge = "r=" + nonce + "," + verifier.challenge();
        out.send('R', body -> body.int32(CHALLENGE).text(challenge));
        out.flush();

        Matcher last = match(FINAL_MESSAGE, in.proof().rest());
        String exchange = String.join(",", first.group(2), challenge, last.group(1));
        boolean isProven = last.group(2).equals(Verifier.base64(first.group(1).getBytes(UTF_8)))
                && last.group(3).equals(nonce)
                && verifier.accepts(Base64.getDecoder().decode(last.group(4)), exchange);
        User proven = user.filter(known -> isProven)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.WRONG_PASSWORD, "Password authentication failed for user \"%s\"".formatted(name)));
        out.send('R', body -> body.int32(OUTCOME).text("v=" + verifier.signature(exchange)));
        out.send('R', body -> body.int32(AUTHENTICATED));
        return proven;
    }

    private static Matcher match(Pattern pattern, byte[] message) {
        return Optional.of(pattern.matcher(ByteSource.utf8(message)))
                .filter(Matcher::matches)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.PROTOCOL_VIOLATION,
                        "The client's SCRAM message is malformed, or asks for channel binding"));
    }

    private static GrowlerException invalid(String place, String problem) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, place + ": " + problem);
    }
}
