package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** A query, and the rows that the views it names stand for. */
public record Read(Sql query, List<View> views, Optional<Pairing> pairing) {
    /**
     * A view that the query needs.
     *
     * @param name DuckDB's, from its catalog down
     * @param bounds a condition that every row passes which the query needs, so testing it only saves work
     */
    public record View(List<String> name, Source source, Optional<Sql> bounds, NeededRows needed) {
        public View(List<String> name, Source source, Optional<Sql> bounds) {
            this(name, source, bounds, NeededRows.ALL);
        }

        /** The same view of other rows. */
        public View of(Source other) {
            return new View(name, other, bounds, needed);
        }

        public View(List<String> name, Source source) {
            this(name, source, Optional.empty());
        }
    }

    public Read(Sql query, List<View> views) {
        this(query, views, Optional.empty());
    }

    /** A query that reads no table. */
    public static Read of(Sql query) {
        return new Read(query, List.of());
    }

    /** Another query that reads the same rows of the same tables. */
    public Read with(Sql wrapper) {
        return new Read(wrapper, views);
    }

    public Read paired(Optional<Pairing> how) {
        return new Read(query, views, how);
    }
}
