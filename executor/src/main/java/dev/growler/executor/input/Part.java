package dev.growler.executor.input;

import dev.growler.common.Sql;
import dev.growler.planner.context.Probe;
import dev.growler.planner.load.Gaps;
import dev.growler.planner.load.Input;
import java.nio.file.Path;
import java.util.List;

/**
 * The rows of those files of a load that one query reads.
 *
 * @param query as {@link Input#query}
 */
record Part(List<Path> files, Sql query, List<Probe.Column> columns, Gaps gaps) {}
