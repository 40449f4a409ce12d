package dev.growler.ingest.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.ingest.load.ETags.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tags were computed with Python's hashlib. */
class ETagsTest {
    private static final String WHOLE = "323431f0c479bbdc425e1a62b0b2abaa";
    private static final String IN_8_MIB = "ea38e50aa7ccfd74910f0f96ffdeac0d-2";
    private static final String IN_5_MIB = "af35a684675c366900bb097be2dffe92-3";
    private static final String IN_5_MB = "c0cf90b58bfed1873d4ffb5cee826950-3";
    private static final String IN_HALVES = "58a85eae30f333b462b825cababb3c3e-2";
    private static final String IN_ONE_PART = "8547ebecf0ae5cb2b18e80afa1201a12-1";
    private static final String IN_ODD_PARTS = "c443ead1be2bf2c4258fd3397b8883f3-2";
    private static final String OTHER = "0".repeat(32);

    private static ETags object;

    @BeforeAll
    static void write(@TempDir Path folder) throws IOException {
        byte[] bytes = new byte[11 << 20];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (i % 251);
        }
        object = new ETags(Files.write(folder.resolve("object"), bytes), bytes.length);
    }

    @Test
    void theSameBytesAreKnownHoweverTheyWereUploaded() {
        for (String earlier : List.of(WHOLE, IN_8_MIB, IN_5_MIB, IN_5_MB, IN_HALVES, IN_ONE_PART)) {
            assertThat(object.compare(earlier, OTHER)).as(earlier).isEqualTo(Verdict.SAME);
        }
    }

    @Test
    void otherBytesThatWereUploadedAlikeAreAChange() {
        assertThat(object.compare(OTHER, WHOLE)).isEqualTo(Verdict.CHANGED);
        assertThat(object.compare(OTHER, IN_8_MIB)).isEqualTo(Verdict.CHANGED);
        assertThat(object.compare(OTHER + "-2", IN_8_MIB)).isEqualTo(Verdict.CHANGED);
    }

    @Test
    void aTagThatCannotBeComputedTellsNothing() {
        assertThat(object.compare(IN_ODD_PARTS, WHOLE)).isEqualTo(Verdict.UNKNOWN);
        assertThat(object.compare(OTHER, "1".repeat(32))).isEqualTo(Verdict.UNKNOWN);
    }
}
