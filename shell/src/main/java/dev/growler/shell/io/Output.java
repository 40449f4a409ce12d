package dev.growler.shell.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Buffered UTF-8 lines. Unlike a PrintStream, it lets no failed write pass unnoticed. */
public final class Output {
    private static final int BUFFERED_CHARS = 32 * 1024;

    private final OutputStream stream;
    private final boolean terminal;
    private final StringBuilder buffer = new StringBuilder();

    /** A file or a pipe gets exactly the text. A terminal gets its control characters spelled out. */
    public Output(OutputStream stream, boolean terminal) {
        this.stream = stream;
        this.terminal = terminal;
    }

    public void line(CharSequence text) {
        buffer.append(terminal ? DisplayText.harmlessLayout(text.toString()) : text)
                .append('\n');
        if (buffer.length() >= BUFFERED_CHARS) {
            flush();
        }
    }

    public void flush() {
        if (buffer.isEmpty()) {
            return;
        }
        byte[] bytes = buffer.toString().getBytes(UTF_8);
        buffer.setLength(0);
        try {
            stream.write(bytes);
            stream.flush();
        } catch (IOException e) {
            throw new WriteFailure(e);
        }
    }

    public static final class WriteFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        WriteFailure(IOException cause) {
            super(cause.getMessage(), cause);
        }

        /** Java tells only by the message, which is in the user's language: so break a pipe, and compare. */
        public boolean isClosedPipe() {
            try {
                Pipe pipe = Pipe.open();
                pipe.source().close();
                try (Pipe.SinkChannel sink = pipe.sink()) {
                    sink.write(ByteBuffer.allocate(1));
                }
                return false;
            } catch (IOException broken) {
                return Objects.equals(broken.getMessage(), getMessage());
            }
        }
    }
}
