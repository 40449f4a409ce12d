package dev.growler.formats.file;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Recognizes the formats and compressions that cannot be loaded, so that the error can name them. */
final class UnsupportedFormats {
    /** The first bytes of a kind of file, one character a byte, and why such a file is refused. */
    private record Signature(Pattern start, String reason) {
        Signature(String start, String reason) {
            this(Pattern.compile(start, Pattern.DOTALL), reason);
        }
    }

    private static final String CONTROL = "[\\x00-\\x08\\x0e-\\x1f]";
    private static final Pattern BINARY = Pattern.compile(CONTROL + "|[\\x80-\\xff]");

    /** These compressions have no signature, so only the file's name tells them. */
    private static final List<Signature> EXTENSIONS = List.of(
            new Signature("(?i).*\\.br$", compression("Brotli")),
            new Signature("(?i).*\\.(deflate|zz|zlib)$", compression("deflate")),
            new Signature("(?i).*\\.snappy$", compression("Snappy")),
            new Signature("(?i).*\\.lz4$", compression("LZ4")));

    private static final List<Signature> SIGNATURES = List.of(
            new Signature("\\xfd7zXZ\\x00", compression("xz")),
            new Signature("\\x5d\\x00\\x00.\\x00|LZIP\\x01", compression("LZMA")),
            new Signature("\\x04\\x22\\x4d\\x18|\\x02\\x21\\x4c\\x18", compression("LZ4")),
            new Signature("\\xff\\x06\\x00\\x00sNaPpY|\\x82SNAPPY", compression("Snappy")),
            new Signature("\\x89LZO", compression("LZO")),
            new Signature("\\x1f\\x9d", compression("Unix compress")),
            new Signature("\\x1f\\x8b|\\x28\\xb5\\x2f\\xfd|BZh\\d1AY&SY", "it is compressed twice. Unpack it first"),
            new Signature("7z\\xbc\\xaf", archive("7z")),
            new Signature("Rar!\\x1a\\x07", archive("RAR")),
            new Signature(".{257}ustar(\\x00|  \\x00)", archive("tar")),
            new Signature("ARROW1\\x00|FEA1\\x00|\\xff{4}..\\x00\\x00", format("Arrow (Feather)")),
            new Signature("ORC.{0,8}" + CONTROL, format("ORC")),
            new Signature("Obj\\x01", format("Avro")),
            new Signature("PARE.{0,60}" + CONTROL, format("encrypted Parquet")),
            new Signature("SQLite format 3\\x00", format("SQLite")),
            new Signature(".{8}DUCK.\\x00", format("DuckDB")),
            new Signature("PGDMP\\x01|PGCOPY\\n\\xff", format("PostgreSQL's binary one")),
            new Signature("\\x89HDF", format("HDF5")),
            new Signature("\\x93NUMPY", format("NumPy")),
            new Signature("\\x80[\\x04\\x05]\\x95", format("pickle")),
            new Signature("%PDF-\\d", format("PDF")),
            new Signature("\\xd0\\xcf\\x11\\xe0", "it is an old or encrypted Excel workbook. Save it as plain xlsx"));

    /** These are text, which a user may have a reason to read as lines. */
    private static final List<Signature> MARKUP = List.of(
            new Signature("(?i)(\\xef\\xbb\\xbf)?\\s*<(!doctype html|html|table)[\\s>]", format("HTML")),
            new Signature("(\\xef\\xbb\\xbf)?\\s*<\\?xml\\s", format("XML")));

    private UnsupportedFormats() {}

    /** Why the file cannot be loaded, if that is known. The head is its first bytes after unpacking. */
    static Optional<String> reason(SourceFile file, String head, boolean formatGiven) throws IOException {
        if (file.compression() == Compression.NONE && head.startsWith("PK\u0003\u0004")) {
            return ofZip(file);
        }
        boolean mayBePacked = file.compression() == Compression.NONE
                && file.format() != InputFormat.PARQUET
                && BINARY.matcher(head).find();
        return match(SIGNATURES, head)
                .or(() -> match(MARKUP, head).filter(reason -> !formatGiven))
                .or(() -> match(EXTENSIONS, file.path().toString()).filter(reason -> mayBePacked));
    }

    private static Optional<String> match(List<Signature> signatures, String text) {
        return signatures.stream()
                .filter(signature -> signature.start().matcher(text).lookingAt())
                .map(Signature::reason)
                .findFirst();
    }

    /** A workbook is a ZIP archive too, and the names of the entries tell it from others. */
    private static Optional<String> ofZip(SourceFile file) throws IOException {
        try (var zip = new ZipFile(file.path().toFile(), StandardCharsets.ISO_8859_1)) {
            List<String> names = zip.stream().map(ZipEntry::getName).toList();
            if (names.contains("xl/workbook.bin")) {
                return Optional.of(format("Excel's binary one (xlsb)"));
            } else if (names.contains("mimetype") && names.contains("content.xml")) {
                return Optional.of(format("OpenDocument (ods)"));
            } else if (names.contains("word/document.xml")) {
                return Optional.of(format("Word"));
            }
            return names.stream().anyMatch(name -> name.endsWith(".rels") || name.endsWith("workbook.xml"))
                    ? Optional.empty()
                    : Optional.of(archive("ZIP"));
        } catch (ZipException e) {
            // The workbook's reader is more lenient, and reports the damage if it fails too.
            return Optional.empty();
        }
    }

    private static String compression(String name) {
        return "its compression, %s, is not supported. Unpack it, or use gzip, zstd or bzip2".formatted(name);
    }

    private static String archive(String name) {
        return "it is a %s archive, which is not supported. Unpack it first".formatted(name);
    }

    private static String format(String name) {
        return "its format, %s, is not supported. Convert it to CSV, JSON, Parquet or xlsx".formatted(name);
    }
}
