package io.debezium.connector.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import dev.growler.addons.databases.StandIn;
import dev.growler.addons.databases.mysql.LogWatch;
import io.debezium.connector.base.ChangeEventQueueMetrics;
import io.debezium.connector.binlog.metrics.BinlogStreamingChangeEventSourceMetrics;
import io.debezium.pipeline.metrics.CapturedTablesSupplier;
import io.debezium.pipeline.source.spi.EventMetadataProvider;

/** Stands in for Debezium's class of this name, which is the first to be given the log's client. See {@link LogWatch}. */
public final class MySqlStreamingChangeEventSourceMetrics
        extends BinlogStreamingChangeEventSourceMetrics<MySqlDatabaseSchema, MySqlPartition> implements StandIn {
    public MySqlStreamingChangeEventSourceMetrics(
            MySqlTaskContext task,
            ChangeEventQueueMetrics queue,
            EventMetadataProvider metadata,
            CapturedTablesSupplier tables,
            BinaryLogClient client) {
        super(task, queue, metadata, tables, client);
        LogWatch.attach(task.getRawConfig(), client);
    }
}
