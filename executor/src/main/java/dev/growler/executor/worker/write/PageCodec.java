package dev.growler.executor.worker.write;

import com.github.luben.zstd.Zstd;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.format.CompressionCodec;

/** Compresses the pages of a {@link PositionDeleteFile}. Only zstd has a level. */
record PageCodec(CompressionCodec name, int level) {
    /** Each of the properties for delete files falls back on the one for data files. */
    static PageCodec forDeletes(Map<String, String> properties) {
        String codec = properties.getOrDefault(
                TableProperties.DELETE_PARQUET_COMPRESSION,
                properties.getOrDefault(
                        TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT));
        CompressionCodec name = switch (Names.fold(codec)) {
            // Java has no library that writes brotli.
            case "zstd", "brotli" -> CompressionCodec.ZSTD;
            case "gzip" -> CompressionCodec.GZIP;
            case "snappy" -> CompressionCodec.SNAPPY;
            case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
            case "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            default ->
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot write delete files: the codec %s is not supported".formatted(codec));
        };
        String levelKey = properties.containsKey(TableProperties.DELETE_PARQUET_COMPRESSION_LEVEL)
                ? TableProperties.DELETE_PARQUET_COMPRESSION_LEVEL
                : TableProperties.PARQUET_COMPRESSION_LEVEL;
        // To zstd, level 0 means its default.
        return new PageCodec(
                name, name == CompressionCodec.ZSTD ? PropertyUtil.propertyAsInt(properties, levelKey, 0) : 0);
    }

    byte[] compress(byte[] page) throws IOException {
        return switch (name) {
            case ZSTD -> Zstd.compress(page, level);
            case GZIP -> gzip(page);
            case SNAPPY -> block(new SnappyCompressor(), page);
            case LZ4_RAW -> block(new Lz4Compressor(), page);
            default -> page;
        };
    }

    private static byte[] gzip(byte[] page) throws IOException {
        var compressed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(compressed)) {
            out.write(page);
        }
        return compressed.toByteArray();
    }

    private static byte[] block(Compressor compressor, byte[] page) {
        var compressed = new byte[compressor.maxCompressedLength(page.length)];
        return Arrays.copyOf(compressed, compressor.compress(page, 0, page.length, compressed, 0, compressed.length));
    }
}
