package dev.growler.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.EncodedText;
import dev.growler.formats.value.Limits;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** The characters of a file. */
public record Text(SourceFile file, Charset charset) {
    private static final byte[] MARK = "\ufeff".getBytes(UTF_8);

    /** The encoding is the one that a byte-order mark names, or else the given one, or else UTF-8. */
    public static Text of(SourceFile file, Optional<Charset> given) throws IOException {
        try (InputStream bytes = file.open()) {
            return new Text(file, EncodedText.of(bytes, given.orElse(UTF_8)).charset());
        }
    }

    /** Without a byte-order mark. It fails on bytes that stand for no character. */
    public BufferedReader open() throws IOException {
        InputStream bytes = file.open();
        try {
            return new BufferedReader(EncodedText.of(bytes, charset).reader());
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /** Whether it starts as databases write: UTF-8 without a mark, and a bare line feed. Excel and Windows do not. */
    public boolean hasUnixForm() throws IOException {
        try (var bytes = new BufferedInputStream(file.open())) {
            bytes.mark(MARK.length);
            if (!charset.equals(UTF_8) || Arrays.equals(bytes.readNBytes(MARK.length), MARK)) {
                return false;
            }
            bytes.reset();
            int next = bytes.read();
            while (next >= 0 && next != '\n' && next != '\r') {
                next = bytes.read();
            }
            return next == '\n';
        }
    }

    /** The number of the first line that passes the test. */
    public OptionalLong find(Predicate<String> test) throws IOException {
        try (BufferedReader reader = openLines()) {
            long number = 1;
            for (String line = reader.readLine(); line != null; line = reader.readLine(), number++) {
                if (test.test(line)) {
                    return OptionalLong.of(number);
                }
            }
            return OptionalLong.empty();
        }
    }

    /** As {@link #open}, but it refuses a line that is too long before it fills the heap. */
    public BufferedReader openLines() throws IOException {
        return new BufferedReader(new FilterReader(open()) {
            private long length;

            @Override
            public int read(char[] chars, int offset, int wanted) throws IOException {
                int count = in.read(chars, offset, wanted);
                int tail = 0;
                while (tail < count
                        && chars[offset + count - tail - 1] != '\n'
                        && chars[offset + count - tail - 1] != '\r') {
                    tail++;
                }
                length = tail < count ? tail : length + tail;
                if (length > Limits.ROW_CHARS) {
                    throw file.refusal(Limits.ROW_TOO_LONG);
                }
                return count;
            }
        });
    }
}
