package dev.growler.shell.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void showsTheTimeAndWhatIsKnownOfTheRest() {
        assertThat(ProgressLine.text(Duration.ofSeconds(65), OptionalDouble.of(0.42)))
                .isEqualTo("1:05 [########------------] 42%");
        assertThat(ProgressLine.text(Duration.ofSeconds(2), OptionalDouble.empty()))
                .isEqualTo("0:02 working");
    }

    @Test
    void isWipedAtTheEnd() throws InterruptedException {
        var screen = new ByteArrayOutputStream();
        var askedTwice = new CountDownLatch(2);
        var line = new ProgressLine(new PrintStream(screen, true, UTF_8), () -> {
            askedTwice.countDown();
            return OptionalDouble.of(1);
        });
        askedTwice.await();
        line.close();

        assertThat(screen.toString(UTF_8)).contains("100%").endsWith("\r\u001b[K");
    }
}
