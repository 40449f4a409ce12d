package dev.growler.executor.result;

/** Takes a range of bytes, which it must not keep. */
public interface ByteConsumer {
    void accept(byte[] bytes, int offset, int length);
}
