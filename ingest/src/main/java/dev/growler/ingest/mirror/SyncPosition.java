package dev.growler.ingest.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.loads.LoadRecord;
import dev.growler.spi.database.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * How far a table has been synced. It lies in the table's load record, and so in the commit of its rows.
 *
 * @param stamp a hash of all that the rows' meaning depends on; under another, the table has to be copied again
 * @param position in the change log, or the cursor's greatest value; empty if there is none
 */
public record SyncPosition(String stamp, Optional<String> position) {
    static final String KEY = "sync";

    static Optional<SyncPosition> in(LoadRecord record) {
        return Optional.ofNullable(record.positions().get(KEY))
                .map(text -> text.split(" ", 2))
                .map(parts ->
                        new SyncPosition(parts[0], Stream.of(parts).skip(1).findFirst()));
    }

    public static SyncPosition at(String stamp, long position) {
        return new SyncPosition(stamp, Optional.of(String.valueOf(position)));
    }

    /** The origin names the database, and the reader of its log if there is one. */
    public static String stamp(String origin, SourceTable table, SyncOptions options) {
        var parts = new ArrayList<Object>(List.of(
                origin,
                table.fullName(),
                table.version(),
                table.key(),
                options.mode(),
                options.cursor().orElse(""),
                options.normalize(),
                options.softDelete()));
        if (table.shape() == SourceTable.Shape.COLUMNS) {
            table.columns().forEach(column -> parts.addAll(List.of(column.name(), column.declared(), column.type())));
        }
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString();
    }

    String text() {
        return stamp + position.map(text -> " " + text).orElse("");
    }
}
