package dev.growler.ingest.load;

import dev.growler.catalog.storage.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Compares a copy of an object with an ETag of S3. That is the MD5 of the bytes or, after an upload in parts, the MD5 of
 * the parts' MD5s and their number. It does not tell the size of the parts, and with some encryption it is no MD5 at all.
 */
final class ETags {
    enum Verdict {
        SAME,
        CHANGED,
        UNKNOWN
    }

    private static final Pattern IN_PARTS = Pattern.compile("\\p{XDigit}{32}-([1-9]\\d{0,4})");
    private static final long MIB = 1 << 20;
    private static final long MB = 1_000_000;
    private static final long[] USUAL_PARTS = {5, 8, 10, 15, 16, 20, 25, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1024
    };

    private final Path copy;
    private final long size;

    ETags(Path copy, long size) {
        this.copy = copy;
        this.size = size;
    }

    /**
     * Whether the copy, which is of the object with the current tag, has the bytes that had the earlier one. A tag that
     * cannot be computed shows a change only if the current tag can be, and the object was uploaded in the same way.
     */
    Verdict compare(String earlier, String current) {
        if (fits(earlier)) {
            return Verdict.SAME;
        }
        boolean areAlike = parts(earlier) <= 1 || parts(earlier) == parts(current);
        return areAlike && fits(current) ? Verdict.CHANGED : Verdict.UNKNOWN;
    }

    private boolean fits(String tag) {
        int parts = parts(tag);
        if (parts == 0) {
            return HexFormat.of().formatHex(digestsOfParts(size)).equalsIgnoreCase(tag);
        }
        long even = ceiling(size, parts);
        return LongStream.of(MIB, MB)
                .flatMap(unit -> LongStream.concat(
                        LongStream.of(USUAL_PARTS).map(count -> count * unit),
                        LongStream.of(ceiling(even, unit) * unit, even)))
                .map(partSize -> Math.min(partSize, size))
                .filter(partSize -> ceiling(size, partSize) == parts)
                .distinct()
                .anyMatch(partSize -> tag.equalsIgnoreCase(
                        HexFormat.of().formatHex(md5().digest(digestsOfParts(partSize))) + "-" + parts));
    }

    /** Zero for an upload in one piece. */
    private static int parts(String tag) {
        Matcher inParts = IN_PARTS.matcher(tag);
        return inParts.matches() ? Integer.parseInt(inParts.group(1)) : 0;
    }

    private byte[] digestsOfParts(long partSize) {
        var digests = new ByteArrayOutputStream();
        MessageDigest md5 = md5();
        byte[] buffer = new byte[1 << 16];
        try (InputStream bytes = Files.newInputStream(copy)) {
            for (long start = 0; start < size; start += partSize) {
                for (long left = Math.min(partSize, size - start); left > 0; left -= buffer.length) {
                    md5.update(buffer, 0, bytes.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
                }
                digests.writeBytes(md5.digest());
            }
        } catch (IOException e) {
            throw Disk.failure("read", copy, e);
        }
        return digests.toByteArray();
    }

    private static long ceiling(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    private static MessageDigest md5() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
