package dev.growler.tests.topics;

import java.io.IOException;
import java.util.List;

/** What the tests do to topics. */
interface Broker extends AutoCloseable {
    String url(String topic);

    void create(String topic, int partitions) throws Exception;

    void delete(String topic) throws Exception;

    void send(String topic, int partition, List<byte[]> messages) throws Exception;

    void deleteBefore(String topic, int partition, long offset) throws Exception;

    /** Drops every connection, and is away for a moment. */
    void restart() throws Exception;

    @Override
    void close() throws IOException;
}
