package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckRows;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.Optional;
import java.util.Set;

/** The query that gives a source's rows. */
public final class SourceQuery {
    private SourceQuery() {}

    /** Given the ids of some columns, the query may fail if any other is used. */
    public static Sql of(Source source, Optional<Set<Integer>> used, Workspace workspace) {
        return source.accept(new Source.Visitor<>() {
            @Override
            public Sql visit(Scan scan) {
                return new ScanQuery(scan, used, workspace).all();
            }

            @Override
            public Sql visit(Source.Annotated annotated) {
                return AnnotatedQuery.of(annotated, workspace);
            }

            @Override
            public Sql visit(Source.Counted counted) {
                return CountQuery.of(counted, workspace);
            }

            @Override
            public Sql visit(Source.MetadataRows metadata) {
                return MetadataQuery.of(metadata, workspace);
            }

            @Override
            public Sql visit(Source.ChangeLog log) {
                return ChangeLogQuery.of(log, workspace);
            }

            @Override
            public Sql visit(Source.Decoded decoded) {
                return decoded.remaining().files().isEmpty()
                        ? decoded.rows()
                        : Sql.of("? UNION ALL ?", decoded.rows(), visit(decoded.remaining()));
            }

            @Override
            public Sql visit(Source.Nothing nothing) {
                return DuckRows.none(nothing.schema());
            }
        });
    }
}
