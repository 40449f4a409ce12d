package dev.growler.tests.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import dev.growler.server.wire.ByteSink;
import dev.growler.tests.Program;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Speaks the protocol byte by byte, for what no driver would send. */
final class RawClient implements AutoCloseable {
    private static final ScramMechanism SCRAM = ScramMechanism.SCRAM_SHA_256;

    private final Socket socket;
    private final DataInputStream in;

    record Reply(char type, String body) {}

    RawClient(Served server) throws IOException {
        socket = new Socket(Program.LOOPBACK, server.port());
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static RawClient loggedIn(Served server) throws IOException {
        var client = new RawClient(server);
        client.write(startup());
        client.next();
        client.write(firstProof());
        String challenge = client.next().orElseThrow().body().substring(4);
        byte[] salt = Base64.getDecoder().decode(challenge.replaceFirst(".*,s=(.*),i=.*", "$1"));
        byte[] key = ScramFunctions.clientKey(
                SCRAM,
                ScramFunctions.saltedPassword(
                        SCRAM, StringPreparation.POSTGRESQL_PREPARATION, Served.PASSWORD.toCharArray(), salt, 4096));
        String last = "c=biws," + challenge.substring(0, challenge.indexOf(','));
        byte[] signature = ScramFunctions.clientSignature(
                SCRAM, ScramFunctions.storedKey(SCRAM, key), "n=,r=abc," + challenge + "," + last);
        client.send(
                'p',
                (last + ",p=" + Base64.getEncoder().encodeToString(ScramFunctions.clientProof(key, signature)))
                        .getBytes(UTF_8));
        assertThat(client.untilReady()).doesNotContain("E");
        return client;
    }

    static byte[] startup() {
        byte[] typed = message(
                '-',
                body -> body.int32(3 << 16)
                        .string("user")
                        .string("growler")
                        .string("database")
                        .string("lake")
                        .int8(0));
        return Arrays.copyOfRange(typed, 1, typed.length);
    }

    static byte[] firstProof() {
        return message('p', body -> body.string(SCRAM.getName()).int32(11).text("n,,n=,r=abc"));
    }

    static byte[] string(String text) {
        return new ByteSink().string(text).cut(0);
    }

    static byte[] message(char type, Consumer<ByteSink> body) {
        ByteSink sink = new ByteSink().int8(type);
        int mark = sink.skipLength();
        body.accept(sink);
        sink.setLength(mark, 4);
        return sink.cut(0);
    }

    void send(char type, byte[] body) throws IOException {
        write(message(type, sink -> sink.bytes(body)));
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The types of the replies to a query. */
    String ask(String sql) throws IOException {
        send('Q', string(sql));
        return untilReady();
    }

    String untilReady() throws IOException {
        var types = new StringBuilder();
        do {
            types.append(next().orElseThrow().type());
        } while (types.charAt(types.length() - 1) != 'Z');
        return types.toString();
    }

    /** Sends its last bytes, and gives all that the server says until it hangs up. */
    List<Reply> endWith(byte[] bytes) throws IOException {
        var replies = new ArrayList<Reply>();
        try {
            write(bytes);
            socket.shutdownOutput();
            for (Optional<Reply> reply = next(); reply.isPresent(); reply = next()) {
                replies.add(reply.get());
            }
            return replies;
        } catch (SocketException hungUpFirst) {
            return replies;
        }
    }

    private Optional<Reply> next() throws IOException {
        int type = in.read();
        // A lone N says that there is no TLS.
        in.mark(1);
        boolean isBare = type == 'N' && in.read() != 0;
        in.reset();
        return type < 0
                ? Optional.empty()
                : Optional.of(new Reply((char) type, isBare ? "" : new String(in.readNBytes(in.readInt() - 4), UTF_8)));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
