package dev.growler.ingest.mirror;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Instant;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where the mode incremental goes on from. A row may be committed after others with greater values of the cursor, so the
 * greatest value is only a candidate until every write that could have a smaller one has ended.
 *
 * @param settled every row with a smaller value has been read; null if that is not yet known of any value
 * @param candidate the greatest value at the time {@code seenAt}, in milliseconds since 1970
 * @param horizon takes the place of the others if the source's rows tell which transaction wrote them
 */
public record CursorPosition(
        @Nullable String settled,
        @Nullable String candidate,
        long seenAt,
        @Nullable Long horizon) {
    /** From here, every row is read. */
    public static final CursorPosition START = new CursorPosition(null, null, 0, null);

    public static CursorPosition atHorizon(long horizon) {
        return new CursorPosition(null, null, 0, horizon);
    }

    public static CursorPosition parse(String json) {
        try {
            return JsonUtil.mapper().readValue(json, CursorPosition.class);
        } catch (JsonProcessingException e) {
            throw new GrowlerException(
                    SqlState.DAMAGED_TABLE, "Cannot read a sync's position. Sync once with force = true", e);
        }
    }

    /**
     * The position after a run that reads from this one.
     *
     * @param greatest the cursor's greatest value, which has just been read
     * @param quietSince all writes that took their values before this time had ended when the run began
     */
    public CursorPosition next(Optional<String> greatest, Instant quietSince) {
        if (candidate != null && !Instant.ofEpochMilli(seenAt).isBefore(quietSince)) {
            return this;
        }
        String reached = candidate == null ? settled : candidate;
        return greatest.filter(value -> !value.equals(reached))
                .map(value -> new CursorPosition(reached, value, System.currentTimeMillis(), null))
                .orElseGet(() -> new CursorPosition(reached, null, 0, null));
    }

    public SyncPosition mark(String stamp) {
        return new SyncPosition(
                stamp, Optional.of(JsonUtil.mapper().valueToTree(this).toString()));
    }
}
