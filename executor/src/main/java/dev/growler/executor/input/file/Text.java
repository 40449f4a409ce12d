package dev.growler.executor.input.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.executor.input.value.Limits;
import dev.growler.executor.input.value.Notices;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;

/** The characters of a file. */
public record Text(SourceFile file, Charset charset) {
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final long GLANCE = 1 << 16;
    private static final char MARK = '\ufeff';

    /** A byte-order mark decides, or else whether the bytes are UTF-8: all of them, or those at the start. */
    public static Text of(SourceFile file, Optional<Charset> given, boolean whole, Runnable checkCancelled)
            throws IOException {
        if (given.isPresent()) {
            return new Text(file, given.get());
        }
        String mark;
        try (InputStream bytes = file.open()) {
            mark = HexFormat.of().formatHex(bytes.readNBytes(4));
        }
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            return new Text(file, Charset.forName("UTF-32"));
        } else if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            return new Text(file, StandardCharsets.UTF_16);
        }
        var text = new Text(file, UTF_8);
        try (Reader reader = text.open()) {
            while (reader.skip(GLANCE) > 0 && whole) {
                checkCancelled.run();
            }
            return text;
        } catch (CharacterCodingException e) {
            return mark.startsWith("efbbbf") ? text : new Text(file, WINDOWS);
        }
    }

    /** Without a byte-order mark. It fails on bytes that stand for no character. */
    public BufferedReader open() throws IOException {
        var reader = new BufferedReader(new InputStreamReader(file.open(), charset.newDecoder()));
        try {
            reader.mark(1);
            if (reader.read() != MARK) {
                reader.reset();
            }
            return reader;
        } catch (IOException e) {
            reader.close();
            throw e;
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

    public void noteGuess(Options options, Notices notices) {
        if (charset.equals(WINDOWS) && options.encoding().isEmpty()) {
            notices.add(
                    "encoding",
                    "%s is not UTF-8, and was read as Windows-1252. Give encoding if it is another"
                            .formatted(file.path()));
        }
    }
}
