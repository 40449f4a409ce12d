package dev.growler.shell.script;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Decodes UTF-8, or UTF-16 with a byte-order mark. Unlike a Reader, it hands over all the text before an invalid
 * byte, so that the byte's place is known and does not depend on how the input was buffered.
 */
final class TextInput implements Closeable {
    private static final int CHUNK = 64 * 1024;
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private final InputStream in;
    private final ByteBuffer bytes = ByteBuffer.allocate(CHUNK);
    private final CharBuffer chars = CharBuffer.allocate(CHUNK);
    private @Nullable CharsetDecoder decoder;
    private @Nullable String flaw;
    private boolean started;
    private boolean ended;

    TextInput(InputStream in) {
        this.in = in;
    }

    /** Waits for the next piece of text, which may be empty. Null is the end. */
    @Nullable
    String read() throws IOException {
        if (flaw != null) {
            throw new InvalidText(flaw + "; save the script as UTF-8");
        }
        if (ended) {
            return null;
        }
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < 0;
        bytes.position(bytes.position() + Math.max(count, 0));
        if (decoder == null) {
            if (bytes.position() < 2 && !ended) {
                return "";
            }
            char mark = bytes.getChar(0);
            decoder = (mark == BYTE_ORDER_MARK || Character.reverseBytes(mark) == BYTE_ORDER_MARK ? UTF_16 : UTF_8)
                    .newDecoder();
        }
        return upToNul(withoutMark(decode(decoder)));
    }

    /** Whether {@link #read} has text to give without waiting. */
    boolean ready() throws IOException {
        return flaw == null && !ended && in.available() > 0;
    }

    private String decode(CharsetDecoder decoder) {
        CoderResult result = decoder.decode(bytes.flip(), chars.clear(), ended);
        if (result.isError()) {
            flaw = "Byte 0x%02X is not valid %s".formatted(bytes.get(bytes.position()), decoder.charset());
        }
        bytes.compact();
        return chars.flip().toString();
    }

    private String withoutMark(String text) {
        if (started || text.isEmpty()) {
            return text;
        }
        started = true;
        return text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
    }

    /** NUL is valid UTF-8, but it means UTF-16 without a mark, or no text at all. */
    private String upToNul(String text) {
        int nul = text.indexOf('\0');
        if (nul < 0) {
            return text;
        }
        flaw = "A NUL byte is not text";
        return text.substring(0, nul);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    static final class InvalidText extends IOException {
        private static final long serialVersionUID = 1L;

        InvalidText(String message) {
            super(message);
        }
    }
}
