package dev.growler.executor;

import dev.growler.executor.result.Rows;
import java.util.List;

/** What a statement gave, and the notices that it left for the user. */
public sealed interface Result {
    List<String> notices();

    record Table(Rows rows, List<String> notices) implements Result {}

    /** The number of rows that a change inserted, updated or deleted. */
    record Count(long rows, List<String> notices) implements Result {}

    record Done(List<String> notices) implements Result {}
}
