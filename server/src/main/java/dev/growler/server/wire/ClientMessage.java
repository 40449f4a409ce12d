package dev.growler.server.wire;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message from a client that has logged in. An empty name is that of the unnamed statement or portal. */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public sealed interface ClientMessage {
    void accept(Visitor visitor);

    interface Visitor {
        void visit(Signal message);

        void visit(SimpleQuery message);

        void visit(Parse message);

        void visit(Bind message);

        void visit(Describe message);

        void visit(Execute message);

        void visit(Close message);

        void visit(CopyData message);

        void visit(CopyFail message);

        void visit(Malformed message);
    }

    /** Whether the client then waits to be told that the server is ready. */
    default boolean endsRequest() {
        return false;
    }

    default boolean belongsToCopy() {
        return false;
    }

    /** The messages without a body. */
    enum Signal implements ClientMessage {
        SYNC,
        FLUSH,
        TERMINATE,
        COPY_DONE;

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public boolean endsRequest() {
            return this == SYNC;
        }

        @Override
        public boolean belongsToCopy() {
            return this == COPY_DONE;
        }
    }

    record SimpleQuery(String sql) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public boolean endsRequest() {
            return true;
        }
    }

    /** The type 0 leaves a parameter's type open. */
    record Parse(String statement, String sql, List<Integer> types) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Bind(
            String portal,
            String statement,
            Formats parameterFormats,
            List<byte @Nullable []> values,
            Formats resultFormats)
            implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Describe(boolean isPortal, String name) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Execute(String portal, long mostRows) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record Close(boolean isPortal, String name) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record CopyData(byte[] bytes) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public boolean belongsToCopy() {
            return true;
        }
    }

    record CopyFail(String reason) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public boolean belongsToCopy() {
            return true;
        }
    }

    /** A message whose body could not be read. The next one still can. */
    record Malformed(GrowlerException failure, boolean isExtended) implements ClientMessage {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public boolean endsRequest() {
            return !isExtended;
        }
    }

    /** Which values are binary: none, all alike, or each as it says. */
    record Formats(List<Boolean> binary) {
        public static final Formats TEXT = new Formats(List.of());
        public static final Formats BINARY = new Formats(List.of(true));

        public boolean isBinary(int index) {
            return !binary.isEmpty() && binary.get(binary.size() == 1 ? 0 : index);
        }

        public void checkFits(int count) {
            if (binary.size() > 1 && binary.size() != count) {
                throw new GrowlerException(
                        SqlState.PROTOCOL_VIOLATION,
                        "The client gave %d formats for %d values".formatted(binary.size(), count));
            }
        }
    }

    static ClientMessage decode(int type, byte[] bytes) {
        var body = new ByteSource(bytes, SqlState.PROTOCOL_VIOLATION, "A message from the client");
        try {
            return body.ending(
                    switch (type) {
                        case 'Q' -> new SimpleQuery(body.string());
                        case 'P' -> new Parse(body.string(), body.string(), body.list(ByteSource::int32));
                        case 'B' ->
                            new Bind(
                                    body.string(),
                                    body.string(),
                                    formats(body),
                                    body.<byte @Nullable []>list(ByteSource::value),
                                    formats(body));
                        case 'D' -> new Describe(isPortal(body), body.string());
                        case 'E' -> new Execute(body.string(), mostRows(body.int32()));
                        case 'C' -> new Close(isPortal(body), body.string());
                        case 'd' -> new CopyData(body.rest());
                        case 'f' -> new CopyFail(body.string());
                        case 'c' -> Signal.COPY_DONE;
                        case 'S' -> Signal.SYNC;
                        case 'H' -> Signal.FLUSH;
                        case 'X' -> Signal.TERMINATE;
                        case 'F' ->
                            throw new GrowlerException(
                                    SqlState.NOT_SUPPORTED,
                                    "The protocol's function call is not supported: use SELECT");
                        default ->
                            throw new Disconnect(
                                    SqlState.PROTOCOL_VIOLATION, "The protocol has no message of type " + type);
                    });
        } catch (GrowlerException e) {
            return new Malformed(e, "QFS".indexOf(type) < 0);
        }
    }

    private static long mostRows(int given) {
        return given > 0 ? given : Long.MAX_VALUE;
    }

    private static boolean isPortal(ByteSource body) {
        byte kind = body.int8();
        if (kind != 'P' && kind != 'S') {
            throw body.malformed("it names neither a portal nor a statement");
        }
        return kind == 'P';
    }

    private static Formats formats(ByteSource body) {
        return new Formats(body.list(codes -> switch (codes.int16()) {
            case 0 -> false;
            case 1 -> true;
            default -> throw body.malformed("a format is neither text nor binary");
        }));
    }
}
