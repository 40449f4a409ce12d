package dev.growler.formats.file;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** How a whole file is packed. Its first bytes tell, whatever its name says. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD,
    BZIP2;

    private static final int BUFFER = 1 << 16;

    static Compression of(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            String magic = HexFormat.of().formatHex(bytes.readNBytes(10));
            if (magic.startsWith("1f8b")) {
                return GZIP;
            } else if (magic.matches("425a683.(314159265359|177245385090)")) {
                return BZIP2;
            }
            // The parallel zstd tool starts with a frame that is to be skipped.
            return magic.startsWith("28b52ffd") || magic.startsWith("502a4d18") ? ZSTD : NONE;
        }
    }

    InputStream open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return switch (this) {
                case NONE -> bytes;
                case GZIP -> new GZIPInputStream(bytes, BUFFER);
                case ZSTD -> new ZstdInputStreamNoFinalizer(bytes);
                case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(bytes, BUFFER), true);
            };
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /** As DuckDB's readers name it. They do not read bzip2. */
    public Sql option() {
        return Sql.string(Names.fold(name()));
    }
}
