package dev.growler.formats.file;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of a load, with what its name and first bytes say of it. */
public record SourceFile(Path path, InputFormat format, Compression compression) {
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(\\w+?)(?:\\.(?:gz|gzip|zst|zstd|bz2))?$");
    private static final Pattern JSON_START =
            Pattern.compile("[^\\p{Graph}]*(\\{\\s*[\"}]|\\[\\s*[{\\]]).*", Pattern.DOTALL);
    private static final int HEAD = 512;

    public static SourceFile of(Path path, Optional<InputFormat> given) {
        Compression compression = Compression.NONE;
        try {
            compression = Compression.of(path);
            String head;
            try (InputStream bytes = compression.open(path)) {
                head = new String(bytes.readNBytes(HEAD), StandardCharsets.ISO_8859_1);
            }
            Matcher extension = EXTENSION.matcher(path.getFileName().toString());
            InputFormat format = given.or(() -> binaryFormat(head))
                    .or(() -> extension.find() ? InputFormat.named(extension.group(1)) : Optional.empty())
                    .orElse(JSON_START.matcher(head.replace("\0", "")).matches() ? InputFormat.JSON : InputFormat.CSV);
            var file = new SourceFile(path, format, compression);
            Optional<String> unsupported = UnsupportedFormats.reason(file, head, given.isPresent());
            if (unsupported.isPresent()) {
                throw file.refusal(unsupported.get());
            }
            return file;
        } catch (IOException e) {
            throw failure(path, compression, e);
        }
    }

    private static Optional<InputFormat> binaryFormat(String head) {
        if (head.startsWith("PAR1\u0015")) {
            return Optional.of(InputFormat.PARQUET);
        }
        return head.startsWith("PK\u0003\u0004") ? Optional.of(InputFormat.XLSX) : Optional.empty();
    }

    public InputStream open() throws IOException {
        return compression.open(path);
    }

    /** For formats that are read out of order: the file itself, or an unpacked copy in the folder. */
    public Path unpacked(Supplier<Path> folder) {
        if (compression == Compression.NONE) {
            return path;
        }
        Path copy = folder.get().resolve("unpacked");
        try (InputStream bytes = open()) {
            Files.copy(bytes, copy);
            return copy;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.INVALID_DATA, "Cannot read %s: %s".formatted(path, reason));
    }

    public GrowlerException refusal(long line, String reason) {
        return new GrowlerException(SqlState.INVALID_DATA, "Cannot read %s, line %s: %s".formatted(path, line, reason));
    }

    public GrowlerException failure(IOException cause) {
        return failure(path, compression, cause);
    }

    private static GrowlerException failure(Path path, Compression compression, IOException cause) {
        if (cause instanceof CharacterCodingException) {
            return new GrowlerException(
                    SqlState.INVALID_DATA,
                    "Cannot read %s: it is not text in UTF-8, or in the encoding that was given or marked. Give its encoding, as in encoding = 'windows-1252'"
                            .formatted(path),
                    cause);
        } else if (compression != Compression.NONE
                && !(cause instanceof EOFException || cause instanceof FileSystemException)) {
            return new GrowlerException(
                    SqlState.INVALID_DATA,
                    "Cannot read %s: unpacking it as %s failed, so it may be damaged or cut short (%s)"
                            .formatted(path, Names.fold(compression.name()), cause.getMessage()),
                    cause);
        }
        return Disk.failure(
                "read", path, cause instanceof EOFException ? new IOException("it is cut short", cause) : cause);
    }

    /** The files as DuckDB's readers take them. A bare name would be read as a glob. */
    public static Sql list(List<Path> paths) {
        return Sql.of("[?]", Sql.list(paths, path -> Sql.of("{filename: ?}", Sql.string(path.toString()))));
    }
}
