package dev.growler.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a message or a binary value. Nothing is allocated for a length that the bytes do not bear out. */
public final class ByteSource {
    private final ByteBuffer bytes;
    private final SqlState state;
    private final String subject;

    /** Malformed bytes fail with this state, and a message about this subject. */
    public ByteSource(byte[] bytes, SqlState state, String subject) {
        this.bytes = ByteBuffer.wrap(bytes);
        this.state = state;
        this.subject = subject;
    }

    public static String utf8(byte[] text) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString();
        } catch (CharacterCodingException e) {
            throw new GrowlerException(SqlState.INVALID_ENCODING, "The client sent text that is not UTF-8", e);
        }
    }

    public byte int8() {
        return having(1).get();
    }

    public short int16() {
        return having(Short.BYTES).getShort();
    }

    public int int32() {
        return having(Integer.BYTES).getInt();
    }

    public long int64() {
        return having(Long.BYTES).getLong();
    }

    public byte[] bytes(int count) {
        having(count);
        byte[] read = new byte[count];
        bytes.get(read);
        return read;
    }

    public byte[] rest() {
        return bytes(bytes.remaining());
    }

    /** A length and so many bytes. The length -1 stands for NULL. */
    public byte @Nullable [] value() {
        int length = int32();
        return length == -1 ? null : bytes(length);
    }

    /** A text that ends with a NUL. */
    public String string() {
        int start = bytes.position();
        byte last;
        do {
            last = int8();
        } while (last != 0);
        return utf8(Arrays.copyOfRange(bytes.array(), start, bytes.position() - 1));
    }

    /** A count of 16 bits, and so many items. */
    public <T extends @Nullable Object> List<T> list(Function<ByteSource, T> item) {
        var items = new ArrayList<T>();
        for (int count = Short.toUnsignedInt(int16()); count > 0; count--) {
            items.add(item.apply(this));
        }
        return items;
    }

    /** Gives what has been read, once sure that nothing is left. */
    public <T> T ending(T read) {
        if (bytes.hasRemaining()) {
            throw malformed("it is too long");
        }
        return read;
    }

    public GrowlerException malformed(String reason) {
        return new GrowlerException(state, "%s is malformed: %s".formatted(subject, reason));
    }

    private ByteBuffer having(int count) {
        if (count < 0 || count > bytes.remaining()) {
            throw malformed("it ends too early");
        }
        return bytes;
    }
}
