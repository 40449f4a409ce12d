package dev.growler.spi.cluster;

import java.io.Serializable;

/** A piece of what a task sends to the next stage. Only its place means anything to the cluster. */
public final class Block implements Serializable {
    private static final long serialVersionUID = 1L;

    private final long place;
    private final byte[] bytes;

    public Block(long place, byte[] bytes) {
        this.place = place;
        this.bytes = bytes;
    }

    public long place() {
        return place;
    }

    public byte[] bytes() {
        return bytes;
    }
}
