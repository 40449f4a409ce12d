package dev.growler.shell;

import static java.util.Objects.requireNonNullElse;

import dev.growler.common.Durations;
import dev.growler.common.Sizes;
import dev.growler.server.ServerOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The arguments that make the command line a server. */
final class ServingOptions {
    @Option(
            names = "--serve",
            paramLabel = "[HOST:]PORT",
            description = "Serve PostgreSQL's clients, by default on 127.0.0.1.",
            converter = AddressConverter.class)
    @Nullable
    InetSocketAddress address;

    @Option(
            names = "--users",
            paramLabel = "FILE",
            description = "The server's users. Without it there is one, growler, with GROWLER_PASSWORD.")
    @Nullable
    Path users;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "The server's certificate, in PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The key of that certificate, in PEM.")
    @Nullable
    Path key;

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "How many clients the server takes (default: 100).")
    int connections = ServerOptions.Limits.DEFAULT.connections();

    @Option(
            names = "--max-message",
            paramLabel = "SIZE",
            description = "The largest statement or row that a client may send (default: 64MB).",
            converter = SizeConverter.class)
    long messageBytes = ServerOptions.Limits.DEFAULT.messageBytes();

    @Option(
            names = "--max-idle",
            paramLabel = "TIME",
            description = "How long a client may be idle in a transaction (default: 10min).",
            converter = TimeConverter.class)
    Duration idle = ServerOptions.Limits.DEFAULT.idleTransaction();

    @Option(
            names = "--max-drain",
            paramLabel = "TIME",
            description = "How long a server that is stopping waits for its clients (default: 30s).",
            converter = TimeConverter.class)
    Duration drain = ServerOptions.Limits.DEFAULT.drain();

    @Option(names = "--until-eof", description = "Stop the server when standard input ends.")
    boolean untilEnd;

    ServerOptions.Limits limits() {
        return new ServerOptions.Limits(connections, messageBytes, idle, drain);
    }

    static final class AddressConverter implements ITypeConverter<InetSocketAddress> {
        private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");

        @Override
        public InetSocketAddress convert(String text) {
            Matcher parts = ADDRESS.matcher(text);
            if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
                throw new TypeConversionException("expected PORT or HOST:PORT but was '" + text + "'");
            }
            return new InetSocketAddress(
                    requireNonNullElse(parts.group(1), "127.0.0.1"), Integer.parseInt(parts.group(2)));
        }
    }

    static final class SizeConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Sizes.parse(text).stream()
                    .filter(bytes -> bytes >= 1 << 10 && bytes <= 1 << 30)
                    .findFirst()
                    .orElseThrow(() ->
                            new TypeConversionException("expected a size from 1KB to 1GB but was '" + text + "'"));
        }
    }

    static final class TimeConverter implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Durations.parse(text)
                    .filter(length -> !length.isZero())
                    .orElseThrow(() ->
                            new TypeConversionException("expected a time such as 30s or 5min but was '" + text + "'"));
        }
    }
}
