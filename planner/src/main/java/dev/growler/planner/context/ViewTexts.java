package dev.growler.planner.context;

import dev.growler.common.Names;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;

/** The SQL texts that a stored view has, one for each dialect. */
public final class ViewTexts {
    public static final String DIALECT = "duckdb";

    private ViewTexts() {}

    public static Optional<SQLViewRepresentation> ownText(ViewMetadata view) {
        return texts(view).filter(text -> Names.match(text.dialect(), DIALECT)).findFirst();
    }

    public static Stream<SQLViewRepresentation> texts(ViewMetadata view) {
        return view.currentVersion().representations().stream()
                .filter(SQLViewRepresentation.class::isInstance)
                .map(SQLViewRepresentation.class::cast);
    }

    public static String queryOf(ViewMetadata view) {
        return ownText(view)
                .or(() -> texts(view).findFirst())
                .map(SQLViewRepresentation::sql)
                .orElse("");
    }
}
