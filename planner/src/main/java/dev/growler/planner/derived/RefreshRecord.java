package dev.growler.planner.derived;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.CatalogView;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.context.ViewTexts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/**
 * What a refresh has done, and all that its rows depend on.
 *
 * @param reason why it computed every row; empty if it was incremental
 * @param query the view's {@linkplain MaterializedView#fingerprint fingerprint}
 * @param zone the time zone, if the query depends on it
 * @param settings a digest of whatever else could change what DuckDB computes
 * @param isRepeatable whether the query gives the same rows as long as all this stays the same
 */
public record RefreshRecord(
        Instant time,
        Optional<String> reason,
        String query,
        Optional<String> zone,
        String settings,
        boolean isRepeatable,
        List<SourceVersion> tables,
        List<Used> definitions) {
    /** A view, or a stored macro or type. */
    public record Used(boolean isView, List<String> path, String digest) {
        public static Used view(TableIdentifier id, CatalogView catalog) {
            ViewMetadata view = catalog.loadView(id);
            return new Used(
                    true,
                    Scope.path(id),
                    RefreshRecord.digest(List.of(
                            ViewTexts.queryOf(view),
                            view.currentVersion().defaultNamespace(),
                            view.schema().asStruct())));
        }

        public static Used routine(StoredRoutine routine) {
            return new Used(
                    false, routine.path(), RefreshRecord.digest(List.of(routine.definition(), routine.searched())));
        }

        boolean isCurrent(Scope scope) {
            return (isView
                            ? scope.findView(path).map(id -> view(id, scope.catalog()))
                            : scope.findRoutine(path).map(Used::routine))
                    .equals(Optional.of(this));
        }

        String label() {
            return (isView ? "view " : "macro or type ") + String.join(".", path.subList(1, path.size()));
        }
    }

    /** The entry for a snapshot's summary. */
    public String text() {
        return RefreshJson.write(this);
    }

    static String digest(List<?> parts) {
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString();
    }
}
