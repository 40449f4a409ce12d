package dev.growler.ingest.mirror;

import dev.growler.common.SqlState;
import dev.growler.ingest.load.OptionValues;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.stream.Stream;

/** The option {@code text_columns}: columns that keep the source's own text, each named after its table as in {@link TableChoice}. */
public record TextColumns(List<String> patterns) {
    static final String OPTION = "text_columns";

    static TextColumns of(OptionValues values) {
        List<String> patterns = TableChoice.split(values.texts(OPTION).orElse(List.of()));
        if (patterns.stream().anyMatch(pattern -> !pattern.contains("."))) {
            throw values.invalid(OPTION, "takes columns with their tables, as in 'orders.grid'");
        }
        return new TextColumns(patterns);
    }

    public SourceTable appliedTo(SourceTable table) {
        List<SourceColumn> columns = table.columns().stream()
                .map(column -> patterns.stream().anyMatch(pattern -> matches(pattern, table, column))
                        ? new SourceColumn(column.name(), column.declared(), SourceColumn.TEXT)
                        : column)
                .toList();
        return new SourceTable(table.schema(), table.name(), table.version(), table.shape(), columns, table.key());
    }

    public void checkEachIsUsed(List<SourceTable> tables, DatabaseAddress source) {
        for (String pattern : patterns) {
            if (tables.stream()
                    .noneMatch(table -> table.columns().stream().anyMatch(column -> matches(pattern, table, column)))) {
                throw source.failure(
                        SqlState.UNKNOWN_COLUMN,
                        "no column of the chosen tables matches '%s'".formatted(pattern),
                        null);
            }
        }
    }

    private static boolean matches(String pattern, SourceTable table, SourceColumn column) {
        return Stream.of(table.name(), table.fullName())
                .anyMatch(owner -> TableChoice.matches(pattern, owner, column.name()));
    }
}
