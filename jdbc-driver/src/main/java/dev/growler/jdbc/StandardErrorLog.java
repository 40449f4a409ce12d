package dev.growler.jdbc;

import dev.growler.common.Secrets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/**
 * The logger of the command line and of the packaged jars. It is silent unless the system property {@code growler.log}
 * is true, and then prints Growler's own messages. SLF4J's simple logger would not do, because it would obey the
 * settings of the application that has loaded the driver. The Maven artifact does not register this class.
 */
public final class StandardErrorLog extends NOP_FallbackServiceProvider {
    @Override
    public ILoggerFactory getLoggerFactory() {
        return Boolean.getBoolean("growler.log")
                ? name -> name.startsWith("dev.growler.") ? new Printer(name) : NOPLogger.NOP_LOGGER
                : super.getLoggerFactory();
    }

    private static final class Printer extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        Printer(String name) {
            this.name = name;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, @Nullable Marker marker, String pattern, Object[] arguments, @Nullable Throwable cause) {
            String message =
                    MessageFormatter.basicArrayFormat(pattern, arguments) + (cause == null ? "" : ": " + cause);
            System.err.println(
                    Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + level + " " + Secrets.maskUrls(message));
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return true;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
