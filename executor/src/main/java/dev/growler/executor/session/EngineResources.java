package dev.growler.executor.session;

import dev.growler.catalog.cache.Caches;
import dev.growler.executor.decoded.DecodedCopies;
import dev.growler.executor.duck.Budgets;
import dev.growler.executor.work.Distribution;
import java.util.function.Consumer;

/** What the sessions of one engine share. */
public record EngineResources(
        Budgets budgets,
        Caches caches,
        DecodedCopies decoded,
        Distribution distribution,
        Consumer<TableCommit> commitListener) {}
