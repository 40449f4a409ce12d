package dev.growler.tests.server;

import static dev.growler.tests.server.RawClient.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.GrowlerException;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireType;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.Disconnect;
import dev.growler.server.wire.MessageReader;
import dev.growler.tests.Warehouse;
import java.io.ByteArrayInputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends real conversations with random damage. {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} give more, and others. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 100);
    private static final int[] EXTREMES = {-1, -2, 0, 3, 0x7FFF, 0xFFFF, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private static final List<byte[]> MESSAGES = List.of(
            message(
                    'Q',
                    body -> body.string(
                            "BEGIN; DECLARE c CURSOR FOR SELECT 1; FETCH 1 FROM c; SHOW DateStyle; SET statement_timeout = 5000; COMMIT")),
            message(
                    'P',
                    body -> body.string("s")
                            .string("SELECT $1, $2, $3")
                            .int16(3)
                            .int32(1007)
                            .int32(1700)
                            .int32(1184)),
            message('D', body -> body.int8('S').string("s")),
            message(
                    'B',
                    body -> body.string("p")
                            .string("s")
                            .int16(1)
                            .int16(1)
                            .int16(3)
                            .int32(28)
                            .int32(1)
                            .int32(0)
                            .int32(23)
                            .int32(1)
                            .int32(1)
                            .int32(4)
                            .int32(7)
                            .int32(10)
                            .int16(1)
                            .int16(0)
                            .int16(0)
                            .int16(2)
                            .int16(15)
                            .int32(8)
                            .int64(0)
                            .int16(1)
                            .int16(1)),
            message('D', body -> body.int8('P').string("p")),
            message('E', body -> body.string("p").int32(1)),
            message('C', body -> body.int8('P').string("p")),
            message('S', body -> {}),
            message('Q', body -> body.string("COPY t FROM STDIN")),
            message('d', body -> body.text("1\t{\"a\",NULL}\t\\\\x00\t{\"n\": [1]}\n")),
            message('c', body -> {}),
            message('Q', body -> body.string("COPY t (n) FROM STDIN BINARY")),
            message(
                    'd',
                    body -> body.text("PGCOPY\n")
                            .int8(255)
                            .string("\r\n")
                            .int64(0)
                            .int16(1)
                            .int32(4)
                            .int32(1)
                            .int16(-1)),
            message('c', body -> {}),
            message('H', body -> {}));

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @TempDir
    Path folder;

    @Test
    void nothingRunsBeforeAuthentication() throws Exception {
        var conversation = new ArrayList<>(List.of(
                RawClient.startup(),
                RawClient.firstProof(),
                message('p', body -> body.text("c=biws,r=abc,p=" + "A".repeat(43) + "="))));
        try (var server = new Served(folder, Map.of())) {
            for (int round = 0; round < 20 * ROUNDS; round++) {
                var sent = new ArrayList<>(conversation);
                sent.add(random.nextInt(sent.size() + 1), message('Q', body -> body.string("CREATE TABLE t (n INT)")));
                try (var client = new RawClient(server)) {
                    assertThat(client.endWith(damaged(sent)))
                            .as("round %d", round)
                            .allSatisfy(reply -> {
                                assertThat(reply.type()).isIn('R', 'E', 'N', 'v');
                                assertThat(reply.body())
                                        .isNotEqualTo("\0\0\0\0")
                                        .doesNotContain("XX000", "53200");
                            });
                }
            }
            try (Connection client = server.connect("")) {
                assertThat(Warehouse.rows(client, "SHOW TABLES")).isEmpty();
            }
        }
    }

    @Test
    void damagedMessagesGetErrorsInTheClientsTerms() throws Exception {
        try (var server = new Served(folder, Map.of());
                var owner = RawClient.loggedIn(server)) {
            owner.ask("CREATE TABLE t (n INT, texts TEXT[], bytes BLOB, nest STRUCT(n INT[]))");
            for (byte[] message : MESSAGES) {
                owner.write(message);
            }
            assertThat(owner.untilReady() + owner.untilReady() + owner.untilReady() + owner.untilReady())
                    .doesNotContain("E");
            for (int round = 0; round < ROUNDS / 2; round++) {
                try (var client = RawClient.loggedIn(server)) {
                    assertThat(client.endWith(damaged(MESSAGES)))
                            .as("round %d", round)
                            .noneMatch(reply -> reply.body().contains("XX000")
                                    || reply.body().contains("53200"));
                }
            }
            assertThat(owner.ask("FROM t LIMIT 1")).isEqualTo("TDCZ");
        }
    }

    /** Without a server in between, there is time for many more. */
    @Test
    void decodersFailOnlyByRefusingAndAllocateInProportion() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<ColumnType> types = Arrays.stream(WireType.values())
                .flatMap(type -> Stream.of(type.id(), type.arrayId()))
                .map(id -> ColumnType.withId(id).orElseThrow())
                .toList();
        int decoded = 0;
        for (int round = 0; round < 500 * ROUNDS; round++) {
            byte[] bytes = damaged(MESSAGES.subList(random.nextInt(4), 7));
            ColumnType type = types.get(random.nextInt(types.size()));
            // The first time may load classes.
            decoded += decode(bytes, type);
            long before = threads.getCurrentThreadAllocatedBytes();
            decode(bytes, type);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                    .as("round %d", round)
                    .isLessThan(1 << 20);
        }
        assertThat(decoded).isPositive();
    }

    /** Reads all the messages, and each parameter as this type in both formats. Gives how many of those were valid. */
    private static int decode(byte[] bytes, ColumnType type) {
        var reader = new MessageReader(new ByteArrayInputStream(bytes), Integer.MAX_VALUE);
        int valid = 0;
        try {
            while (true) {
                if (reader.next() instanceof ClientMessage.Bind bind) {
                    for (byte[] value : bind.values()) {
                        valid += value != null && (decodes(type, true, value) || decodes(type, false, value)) ? 1 : 0;
                    }
                }
            }
        } catch (Disconnect end) {
            return valid;
        }
    }

    private static boolean decodes(ColumnType type, boolean binary, byte[] value) {
        try {
            ClientValues.of(type, binary, value);
            return true;
        } catch (GrowlerException refusal) {
            return false;
        }
    }

    private byte[] damaged(List<byte[]> messages) {
        var all = new ArrayList<>(messages);
        for (int count = random.nextInt(4); count >= 0; count--) {
            int index = random.nextInt(all.size());
            byte[] bytes = all.get(index).clone();
            int at = random.nextInt(bytes.length + 1);
            switch (at == bytes.length ? 0 : random.nextInt(8)) {
                case 0 -> bytes = all.get(random.nextInt(all.size()));
                case 1 -> bytes = Arrays.copyOf(bytes, at);
                case 2, 3 ->
                    System.arraycopy(
                            new ByteSink()
                                    .int32(EXTREMES[random.nextInt(EXTREMES.length)])
                                    .cut(0),
                            0,
                            bytes,
                            at,
                            Math.min(4, bytes.length - at));
                default -> bytes[at] = (byte) random.nextInt(random.nextBoolean() ? 128 : 256);
            }
            all.set(index, bytes);
        }
        var joined = new ByteSink();
        all.forEach(joined::bytes);
        return joined.cut(0);
    }
}
