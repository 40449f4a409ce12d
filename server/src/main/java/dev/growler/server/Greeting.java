package dev.growler.server;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Scope;
import dev.growler.server.auth.Tls;
import dev.growler.server.auth.User;
import dev.growler.server.session.Login;
import dev.growler.server.wire.ByteSource;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a client opens its connection for. */
sealed interface Greeting {
    int CANCEL = 80_877_102;
    int ASK_FOR_TLS = 80_877_103;
    int ASK_FOR_GSS = 80_877_104;
    int MAJOR_VERSION = 3;

    /** To stop the statement of the connection that was given this key. */
    record Cancel(long key) implements Greeting {}

    /** To log in. The settings that the server is to follow may also have come as {@code -c name=value} in the parameter {@code options}. */
    record Startup(int minorVersion, Map<String, String> parameters) implements Greeting {
        private static final String EXTENSION = "_pq_.";
        private static final Pattern OPTION =
                Pattern.compile("\\G\\s*(?:-c\\s*|--)([\\w.-]+)=((?:[^\\s\\\\]++|\\\\.)*+)\\s*");

        String user() {
            return parameters.getOrDefault("user", "");
        }

        /** Tells a client that has asked for more than version 3.0 that it gets no more. */
        void negotiate(MessageWriter out) {
            List<String> extensions = parameters.keySet().stream()
                    .filter(name -> name.startsWith(EXTENSION))
                    .toList();
            if (minorVersion > 0 || !extensions.isEmpty()) {
                out.send('v', body -> {
                    body.int32(MAJOR_VERSION << Short.SIZE).int32(extensions.size());
                    extensions.forEach(body::string);
                });
            }
        }

        Login login(User user, int processId) {
            String database = parameters.getOrDefault("database", user());
            if (!database.equals(Scope.CATALOG)) {
                throw new GrowlerException(
                        SqlState.UNKNOWN_DATABASE,
                        "There is no database \"%s\". This server's is called %s".formatted(database, Scope.CATALOG));
            }
            var settings = new LinkedHashMap<>(parameters);
            settings.keySet()
                    .removeIf(name -> name.startsWith(EXTENSION)
                            || Set.of("user", "database", "options").contains(name));
            String options = parameters.getOrDefault("options", "").strip();
            Matcher option = OPTION.matcher(options);
            int end = 0;
            for (; option.find(); end = option.end()) {
                settings.put(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
            }
            if (end < options.length()) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT, "The options of a connection must each be -c name=value");
            }
            return new Login(user, processId, settings);
        }
    }

    /** Reads it, after turning to TLS if the client asks for that and the server has it. */
    static Greeting read(WatchedSocket socket, Optional<Tls> tls) throws IOException {
        var asked = new HashSet<Integer>();
        while (true) {
            ByteSource packet = MessageReader.opening(socket.input());
            int code = packet.int32();
            if (code == CANCEL) {
                return packet.ending(new Cancel(packet.int64()));
            } else if (code >> Short.SIZE == MAJOR_VERSION) {
                var parameters = new LinkedHashMap<String, String>();
                for (String name = packet.string(); !name.isEmpty(); name = packet.string()) {
                    parameters.put(name, packet.string());
                }
                return packet.ending(new Startup(code & 0xFFFF, parameters));
            } else if ((code != ASK_FOR_TLS && code != ASK_FOR_GSS) || !asked.add(code)) {
                throw new GrowlerException(
                        SqlState.PROTOCOL_VIOLATION, "The server speaks only version 3 of PostgreSQL's protocol");
            }
            boolean encrypts = code == ASK_FOR_TLS && tls.isPresent();
            socket.output().write(encrypts ? 'S' : 'N');
            if (encrypts) {
                socket.encrypt(tls.get());
            }
        }
    }
}
