package dev.growler.ingest.mirror;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OptionValues;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.parser.lexer.Span;
import dev.growler.spi.database.DatabaseAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a SYNC is to do, with every option checked against the others.
 *
 * @param cursor the column's name in mode incremental, and otherwise empty
 * @param lookback how long after its cursor's value was taken a row may still be committed, if the user has said
 * @param skipGenerated whether to do without the generated columns that the log lacks
 * @param batchRows the changes after which a batch ends with its transaction
 * @param interval how often it sets out to catch up, if it follows
 */
public record SyncOptions(
        DatabaseAddress source,
        TableChoice tables,
        Mode mode,
        Optional<String> cursor,
        Optional<Duration> lookback,
        TextColumns textColumns,
        boolean skipGenerated,
        boolean normalize,
        boolean softDelete,
        boolean force,
        boolean refreshes,
        boolean follow,
        long batchRows,
        Duration interval) {
    public enum Mode {
        FULL,
        INCREMENTAL,
        CDC
    }

    private static final List<String> KNOWN = List.of(
            "tables",
            "mode",
            "cursor",
            "lookback",
            TextColumns.OPTION,
            "skip_generated",
            "normalize",
            "soft_delete",
            "force",
            "refresh",
            "follow",
            "batch_rows",
            "batch_interval",
            "user",
            "password");
    private static final long BATCH_ROWS = 100_000;
    private static final Duration BATCH_INTERVAL = Duration.ofSeconds(30);

    public static SyncOptions of(SourceStatement.Sync sync, LoadContext context) {
        var values = new OptionValues("SYNC", sync.options(), KNOWN, key -> false, context);
        Mode mode = values.choice("mode", List.of("full", "incremental", "cdc"))
                .map(word -> Mode.valueOf(word.toUpperCase(Locale.ROOT)))
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "SYNC needs a mode: add WITH (mode = 'full'), 'incremental' or 'cdc'"));
        if (mode != Mode.INCREMENTAL) {
            values.refuse("with mode = 'incremental'", "cursor", "lookback");
        } else if (values.text("cursor").isEmpty()) {
            throw values.invalid("mode", "'incremental' needs a cursor, as in cursor = 'updated_at'");
        } else {
            values.refuse("with mode = 'full' or 'cdc', as a cursor shows no deletes", "soft_delete");
        }
        if (mode != Mode.CDC) {
            values.refuse("with mode = 'cdc'", "batch_rows", "skip_generated");
        }
        boolean follow = values.flag("follow").orElse(false);
        if (!follow) {
            values.refuse("with follow = true", "batch_interval");
        }
        DatabaseAddress source = address(sync.source(), values, context);
        if (source.kind() != DatabaseAddress.Kind.POSTGRESQL) {
            values.refuse("to PostgreSQL", TextColumns.OPTION, "skip_generated");
        }
        return new SyncOptions(
                source,
                TableChoice.of(values),
                mode,
                values.text("cursor"),
                values.interval("lookback"),
                TextColumns.of(values),
                values.flag("skip_generated").orElse(false),
                values.flag("normalize").orElse(true),
                values.flag("soft_delete").orElse(false),
                values.flag("force").orElse(false),
                values.flag("refresh").orElse(false),
                follow,
                values.count("batch_rows", 1).orElse(BATCH_ROWS),
                values.interval("batch_interval").orElse(BATCH_INTERVAL));
    }

    public static DatabaseAddress address(Span url, OptionValues values, LoadContext context) {
        try {
            return DatabaseAddress.of(context.constant(url), values.text("user"), values.text("password"));
        } catch (GrowlerException e) {
            throw e.at(url.offset());
        }
    }
}
