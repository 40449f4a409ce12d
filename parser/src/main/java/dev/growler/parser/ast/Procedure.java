package dev.growler.parser.ast;

import java.util.Optional;

/** The procedures that we run, under Spark's or Trino's names. */
public enum Procedure {
    ROLLBACK_TO_SNAPSHOT,
    ROLLBACK_TO_TIMESTAMP,
    SET_CURRENT_SNAPSHOT,
    CHERRYPICK_SNAPSHOT,
    FAST_FORWARD,
    EXPIRE_SNAPSHOTS,
    REMOVE_ORPHAN_FILES,
    REWRITE_DATA_FILES,
    REWRITE_POSITION_DELETE_FILES,
    REWRITE_MANIFESTS,
    ADD_FILES,
    REGISTER_TABLE,
    RELOCATE,
    ANCESTORS_OF,
    CREATE_CHANGELOG_VIEW,
    PUBLISH_CHANGES,
    UNREGISTER_TABLE,
    PENDING_CHANGES;

    public static Optional<Procedure> named(String name) {
        for (Procedure procedure : values()) {
            if (procedure.name().equalsIgnoreCase(name)) {
                return Optional.of(procedure);
            }
        }
        return Optional.empty();
    }
}
