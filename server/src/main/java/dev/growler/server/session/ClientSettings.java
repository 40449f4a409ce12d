package dev.growler.server.session;

import dev.growler.server.command.SessionParameter;
import dev.growler.server.wire.MessageWriter;
import java.util.EnumMap;
import java.util.Map;

/** The values of one client's {@link SessionParameter}s. The time zone and the search path mirror the engine's. */
final class ClientSettings {
    private final Map<SessionParameter, String> values = new EnumMap<>(SessionParameter.class);
    private final Map<SessionParameter, String> reported = new EnumMap<>(SessionParameter.class);

    String get(SessionParameter parameter) {
        return values.getOrDefault(parameter, parameter.initial());
    }

    void put(SessionParameter parameter, String value) {
        values.put(parameter, value);
    }

    boolean isOn(SessionParameter flag) {
        return get(flag).equals("on");
    }

    boolean wantsArrow() {
        return get(SessionParameter.RESULT_FORMAT).equals("arrow");
    }

    boolean wantsNotices() {
        return wantsWarnings() && !get(SessionParameter.CLIENT_MIN_MESSAGES).equals("warning");
    }

    boolean wantsWarnings() {
        return !get(SessionParameter.CLIENT_MIN_MESSAGES).equals("error");
    }

    /** The engine counts whole seconds, so it is rounded up. 0 is none. */
    int timeoutSeconds() {
        String timeout = get(SessionParameter.STATEMENT_TIMEOUT);
        return timeout.equals("0")
                ? 0
                : (int) Math.min(
                        Integer.MAX_VALUE,
                        SessionParameter.length(timeout)
                                .orElseThrow()
                                .plusMillis(999)
                                .toSeconds());
    }

    /** Tells the client the values that it does not know yet. */
    void report(MessageWriter out) {
        for (SessionParameter parameter : SessionParameter.values()) {
            if (parameter.isReported() && !get(parameter).equals(reported.put(parameter, get(parameter)))) {
                out.parameter(parameter.key(), get(parameter));
            }
        }
    }
}
