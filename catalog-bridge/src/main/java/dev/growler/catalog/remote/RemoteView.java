package dev.growler.catalog.remote;

import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.store.CatalogStore;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;
import org.apache.iceberg.view.ViewRepresentation;
import org.jspecify.annotations.Nullable;

/** A view's operations, which such a catalog hands out only for a view that it has. */
final class RemoteView implements ViewOperations {
    private final ViewCatalog catalog;
    private final TableIdentifier id;
    private final @Nullable ViewOperations stored;

    RemoteView(ViewCatalog catalog, TableIdentifier id) {
        this.catalog = catalog;
        this.id = id;
        this.stored = Addons.<Optional<ViewOperations>>within(
                        catalog,
                        () -> catalog.viewExists(id)
                                ? Optional.of(((BaseView) catalog.loadView(id)).operations())
                                : Optional.empty())
                .orElse(null);
    }

    @Override
    public @Nullable ViewMetadata current() {
        return stored == null ? null : stored.current();
    }

    @Override
    public @Nullable ViewMetadata refresh() {
        return stored == null ? null : stored.refresh();
    }

    @Override
    public void commit(@Nullable ViewMetadata base, ViewMetadata metadata) {
        if (stored != null) {
            stored.commit(base, metadata);
            return;
        }
        ViewBuilder view = catalog.buildView(id)
                .withSchema(metadata.schema())
                .withDefaultNamespace(metadata.currentVersion().defaultNamespace())
                .withLocation(metadata.location().equals(CatalogStore.UNPLACED) ? null : metadata.location())
                .withProperties(metadata.properties());
        for (ViewRepresentation text : metadata.currentVersion().representations()) {
            view = view.withQuery(((SQLViewRepresentation) text).dialect(), ((SQLViewRepresentation) text).sql());
        }
        view.create();
    }
}
