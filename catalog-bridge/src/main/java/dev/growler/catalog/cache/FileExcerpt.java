package dev.growler.catalog.cache;

import java.nio.file.Path;

/**
 * A local Parquet file with a run of another file's rows.
 *
 * @param firstRow the position that its first row has in the other file
 */
public record FileExcerpt(Path path, long firstRow) {}
