package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** A call of {@code date_trunc} on an instant outside UTC, in the shapes that the executor's macro gives it. */
record Truncation(String part, JsonNode instant) {
    static Optional<Truncation> of(JsonNode call) {
        JsonNode first = call.path("children").path(0);
        JsonNode second = call.path("children").path(1);
        return switch (FilterTranslator.kind(call)) {
            case "date_trunc" ->
                FilterTranslator.text(first)
                        .flatMap(part -> argument("greatest", second).map(instant -> new Truncation(part, instant)));
            case "-" ->
                argument("to_minutes", second)
                        .flatMap(Truncation::minuteOrZero)
                        .filter(instant -> truncatesToMinute(first, instant))
                        .map(instant -> new Truncation("hour", instant));
            default -> Optional.empty();
        };
    }

    /** The x of {@code coalesce(minute(x), 0)}. */
    private static Optional<JsonNode> minuteOrZero(JsonNode call) {
        JsonNode arguments = call.path("children");
        return FilterTranslator.kind(call).equals("OPERATOR_COALESCE")
                        && arguments
                                .path(1)
                                .path("value")
                                .path("value")
                                .asText()
                                .equals("0")
                ? argument("minute", arguments.path(0))
                : Optional.empty();
    }

    private static boolean truncatesToMinute(JsonNode call, JsonNode column) {
        JsonNode arguments = call.path("children");
        return FilterTranslator.kind(call).equals("date_trunc")
                && FilterTranslator.text(arguments.path(0)).equals(Optional.of("minute"))
                && arguments.path(1).equals(column);
    }

    private static Optional<JsonNode> argument(String function, JsonNode call) {
        JsonNode arguments = call.path("children");
        return FilterTranslator.kind(call).equals(function) && arguments.size() == 1
                ? Optional.of(arguments.get(0))
                : Optional.empty();
    }
}
