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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** The part of Iggy's binary protocol that a reader uses: logging in, describing a topic, and polling. */
final class IggyServer implements Broker {
    static final String PASSWORD = "s3cret/word";

    private static final int LOGIN = 38;
    private static final int POLL = 100;
    private static final int GET_TOPIC = 300;
    private static final int UNAUTHENTICATED = 40;
    private static final int INVALID_CREDENTIALS = 42;
    private static final int BY_OFFSET = 1;

    private static final class Log {
        final long created = System.nanoTime();
        final List<byte[]> messages = new ArrayList<>();
        int first;
    }

    private final Map<String, List<Log>> topics = new HashMap<>();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final int port = Program.freePort();
    private ServerSocket listener = listen();

    IggyServer() throws IOException {}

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

    @Override
    public synchronized void send(String topic, int partition, List<byte[]> messages) {
        topics.get("shop/" + topic).get(partition).messages.addAll(messages);
    }

    @Override
    public synchronized void deleteBefore(String topic, int partition, long offset) {
        topics.get("shop/" + topic).get(partition).first = (int) offset;
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        close();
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
        int from = Math.max(log.first, byOffset ? (int) wanted : 0);
        int to = Math.min(log.messages.size(), from + request.getInt());
        assertThat(request.get()).as("auto-commit").isZero();
        answer.putInt(partition).putLong(Math.max(0, log.messages.size() - 1)).putInt(to - from);
        for (int offset = from; offset < to; offset++) {
            byte[] payload = log.messages.get(offset);
            // Checksum and id, offset, two times, the lengths of headers and payload, and a reserved field.
            answer.put(new byte[24])
                    .putLong(offset)
                    .put(new byte[16])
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
}
