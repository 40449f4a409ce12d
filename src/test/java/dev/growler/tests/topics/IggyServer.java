package dev.growler.tests.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Program;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of Iggy 0.8's binary protocol that a reader uses: logging in, describing a topic, and polling. It restarts,
 * purges and drops duplicates as that server's source does.
 */
final class IggyServer implements Broker {
    static final String PASSWORD = "s3cret/word";

    private static final int LOGIN = 38;
    private static final int POLL = 100;
    private static final int GET_TOPIC = 300;
    private static final int UNAUTHENTICATED = 40;
    private static final int INVALID_CREDENTIALS = 42;
    private static final int BY_OFFSET = 1;

    private static final int HEADER_BYTES_OF_VERSION_9 = 256;

    /** A message with the offset in its header, and the time of the request that brought it. */
    private record Stored(long offset, long time, ByteBuffer payload) {}

    private static final class Log {
        long created = micros();
        /** When the creation reached the state log, from which a restart takes it. */
        final long logged = created + 1500;

        final List<Stored> messages = new ArrayList<>();
        /** The requests whose messages are only in memory. */
        final List<List<Stored>> unsaved = new ArrayList<>();

        int first;

        /** Saved messages are found by their place, and the others by their distance from their request's first offset. */
        List<Stored> from(long offset) {
            int saved = messages.size() - unsaved.stream().mapToInt(List::size).sum();
            long start = Math.max(first, offset);
            if (start >= messages.size()) {
                return List.of();
            }
            return Stream.concat(
                            messages.stream().limit(saved).skip(start),
                            unsaved.stream()
                                    .flatMap(request -> request.stream()
                                            .skip(Math.max(
                                                    0, start - request.get(0).offset()))))
                    .toList();
        }
    }

    private final Map<String, List<Log>> topics = new HashMap<>();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final int port = Program.freePort();
    private ServerSocket listener = listen();

    private volatile boolean isVersion9;

    IggyServer() throws IOException {}

    /** Makes it wait for the header that Iggy 0.9 starts with, and hang up when that is not one. */
    void becomeVersion9() {
        isVersion9 = true;
    }

    /** Makes the topic anew, with a creation time so much later than now. */
    synchronized void recreateAfter(String topic, Duration delay) {
        create(topic, topics.get("shop/" + topic).size());
        topics.get("shop/" + topic).forEach(log -> log.created += delay.toNanos() / 1000);
    }

    synchronized void purge(String topic) {
        for (Log log : topics.get("shop/" + topic)) {
            log.messages.clear();
            log.unsaved.clear();
            log.first = 0;
        }
    }

    /** Writes the messages that are in memory to the disk. */
    synchronized void save(String topic) {
        topics.get("shop/" + topic).forEach(log -> log.unsaved.clear());
    }

    @Override
    public String url(String topic) {
        return "iggy://ann:%s@%s:%d/shop/%s".formatted(PASSWORD, Program.HOST, port, topic);
    }

    @Override
    public synchronized void create(String topic, int partitions) {
        topics.put("shop/" + topic, Stream.generate(Log::new).limit(partitions).toList());
    }

    @Override
    public synchronized void delete(String topic) {
        topics.remove("shop/" + topic);
    }

    /** A null stands for a duplicate, which takes an offset and is then dropped. */
    @Override
    public synchronized void send(String topic, int partition, List<byte[]> messages) {
        Log log = topics.get("shop/" + topic).get(partition);
        long time = micros();
        List<Stored> kept = IntStream.range(0, messages.size())
                .filter(i -> messages.get(i) != null)
                .mapToObj(i -> new Stored((long) log.messages.size() + i, time, ByteBuffer.wrap(messages.get(i))))
                .toList();
        log.messages.addAll(kept);
        log.unsaved.add(kept);
    }

    @Override
    public synchronized void deleteBefore(String topic, int partition, long offset) {
        save(topic);
        topics.get("shop/" + topic).get(partition).first = (int) offset;
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        close();
        synchronized (this) {
            for (Log log : topics.values().stream().flatMap(List::stream).toList()) {
                log.created = log.logged;
                log.unsaved.clear();
            }
        }
        Thread.sleep(1000);
        listener = listen();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket client : clients) {
            client.close();
        }
    }

    private ServerSocket listen() throws IOException {
        var socket = new ServerSocket(port, 0, Program.LOOPBACK);
        inBackground(() -> {
            while (true) {
                Socket client = socket.accept();
                clients.add(client);
                inBackground(() -> serve(client));
            }
        });
        return socket;
    }

    /** Until its socket is closed. */
    private static void inBackground(Callable<?> work) {
        var thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    private Void serve(Socket client) throws IOException {
        try (client) {
            var in = new DataInputStream(client.getInputStream());
            if (isVersion9) {
                in.readNBytes(HEADER_BYTES_OF_VERSION_9);
                return null;
            }
            boolean known = false;
            while (true) {
                ByteBuffer request = ByteBuffer.wrap(in.readNBytes(Integer.reverseBytes(in.readInt())))
                        .order(ByteOrder.LITTLE_ENDIAN);
                int command = request.getInt();
                ByteBuffer answer = ByteBuffer.allocate(1 << 19)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .position(8);
                int status = 0;
                if (command == LOGIN) {
                    known = text(request).equals("ann") && text(request).equals(PASSWORD);
                    status = known ? 0 : INVALID_CREDENTIALS;
                    answer.putInt(1);
                } else if (!known) {
                    status = UNAUTHENTICATED;
                } else if (command == GET_TOPIC) {
                    describe(topic(request), answer);
                } else {
                    assertThat(command).isEqualTo(POLL);
                    poll(request, answer);
                }
                int length = status == 0 ? answer.position() - 8 : 0;
                client.getOutputStream()
                        .write(answer.putInt(0, status).putInt(4, length).array(), 0, 8 + length);
            }
        }
    }

    /** An unknown topic has an empty answer. */
    private synchronized void describe(String name, ByteBuffer answer) {
        List<Log> logs = topics.get(name);
        if (logs == null) {
            return;
        }
        // Id, creation, partitions, expiry, compression, size limit, replication, size, messages and name.
        answer.putInt(1)
                .putLong(1)
                .putInt(logs.size())
                .putLong(0)
                .put((byte) 1)
                .putLong(0)
                .put((byte) 1)
                .putLong(0)
                .putLong(0)
                .put((byte) 1)
                .put((byte) 't');
        for (Log log : logs) {
            // Id, creation, segments, current offset, size and messages.
            answer.putInt(logs.indexOf(log))
                    .putLong(log.created)
                    .putInt(1)
                    .putLong(Math.max(0, log.messages.size() - 1))
                    .putLong(0)
                    .putLong((long) log.messages.size() - log.first);
        }
    }

    private synchronized void poll(ByteBuffer request, ByteBuffer answer) {
        // The consumer's kind and numeric id.
        request.position(request.position() + 7);
        List<Log> logs = topics.get(topic(request));
        int partition = request.position(request.position() + 1).getInt();
        Log log = logs.get(partition);
        boolean byOffset = request.get() == BY_OFFSET;
        long wanted = request.getLong();
        List<Stored> found =
                log.from(byOffset ? wanted : 0).stream().limit(request.getInt()).toList();
        assertThat(request.get()).as("auto-commit").isZero();
        answer.putInt(partition).putLong(Math.max(0, log.messages.size() - 1)).putInt(found.size());
        for (Stored message : found) {
            byte[] payload = message.payload().array();
            // Checksum and id, offset, two times, the lengths of headers and payload, and a reserved field.
            answer.putLong(Integer.toUnsignedLong(Arrays.hashCode(payload)))
                    .put(new byte[16])
                    .putLong(message.offset())
                    .putLong(message.time())
                    .putLong(0)
                    .putInt(0)
                    .putInt(payload.length)
                    .putLong(0)
                    .put(payload);
        }
    }

    /** The stream and the topic, each after a byte that says it is a name. */
    private static String topic(ByteBuffer request) {
        return text(request.position(request.position() + 1)) + "/" + text(request.position(request.position() + 1));
    }

    private static String text(ByteBuffer request) {
        var bytes = new byte[request.get()];
        request.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
