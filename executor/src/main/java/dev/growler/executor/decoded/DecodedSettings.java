package dev.growler.executor.decoded;

/**
 * A connection's limits on decoded copies.
 *
 * @param size the most bytes that all copies may take
 * @param rereads how often columns must have been read before they are decoded. With 0, every scan is decoded at once
 */
public record DecodedSettings(long size, int rereads) {}
