package dev.growler.addons.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativeConstants;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import dev.growler.addons.databases.SqlConnection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/** The files of the binary log, read from their beginnings through the driver's own connections. */
record LogFiles(Supplier<SqlConnection> connect) {
    /** Where a file's first event starts. */
    private static final int FIRST_OFFSET = 4;

    private static final short DO_NOT_WAIT = 1;

    record File(String name, long size) {
        long start() {
            return LogPositions.of(name, 0);
        }

        boolean holds(long position) {
            return start() <= position && position - start() <= Math.min(size, LogPositions.LAST_OFFSET);
        }
    }

    /** The oldest comes first. */
    static List<File> list(SqlConnection connection) {
        return connection.rows("SHOW BINARY LOGS").stream()
                .map(row -> new File(row.get(0), Long.parseLong(row.get(1))))
                .toList();
    }

    /** The second in which a file was begun, which is the time of its first event. No SQL statement tells it. */
    long created(File file) {
        var first = new ArrayList<byte[]>();
        read(file, FIRST_OFFSET + 1, (event, position) -> first.add(event));
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(first.get(0)).order(ByteOrder.LITTLE_ENDIAN).getInt());
    }

    /** Gives the events before a position, each with its own, from the start of its file or of one so many files earlier. */
    void readBefore(long position, int earlierFiles, ObjLongConsumer<byte[]> events) {
        List<File> files;
        try (SqlConnection connection = connect.get()) {
            files = list(connection).stream()
                    .filter(file -> file.start() <= position)
                    .toList();
        }
        for (File file : files.subList(Math.max(0, files.size() - 1 - earlierFiles), files.size())) {
            read(file, file.holds(position) ? position - file.start() : file.size(), events);
        }
    }

    private void read(File file, long end, ObjLongConsumer<byte[]> events) {
        try (SqlConnection connection = connect.get()) {
            // The server sends events with checksums only to a client that has set one of these.
            connection.run("SET @source_binlog_checksum = 'NONE', @master_binlog_checksum = 'NONE'");
            connection.use(open -> {
                NativeProtocol protocol =
                        ((NativeSession) open.unwrap(JdbcConnection.class).getSession()).getProtocol();
                try {
                    // The first answer only repeats the file's name.
                    protocol.sendCommand(request(file), false, 0);
                    for (long offset = FIRST_OFFSET; offset < end; ) {
                        NativePacketPayload packet = protocol.checkErrorMessage();
                        if (packet.isEOFPacket()) {
                            throw new SQLException("its binary log %s has been reset".formatted(file.name()));
                        }
                        byte[] event = Arrays.copyOfRange(packet.getByteBuffer(), 1, packet.getPayloadLength());
                        events.accept(event, file.start() + Math.min(offset, LogPositions.LAST_OFFSET));
                        offset += event.length;
                    }
                    return open;
                } catch (CJException e) {
                    throw SQLExceptionsMapping.translateException(e);
                }
            });
        }
    }

    /** The server id 0 is that of a client which is no replica. */
    private static NativePacketPayload request(File file) {
        byte[] name = file.name().getBytes(UTF_8);
        ByteBuffer command = ByteBuffer.allocate(11 + name.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) NativeConstants.COM_BINLOG_DUMP)
                .putInt(FIRST_OFFSET)
                .putShort(DO_NOT_WAIT)
                .putInt(0)
                .put(name);
        var packet = new NativePacketPayload(command.array());
        packet.setPosition(command.position());
        return packet;
    }
}
