package dev.growler.jdbc.metadata;

import dev.growler.common.Directory;
import dev.growler.executor.result.DataType;
import dev.growler.jdbc.value.JdbcType;
import java.sql.DatabaseMetaData;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings of the keys of some tables. Only an enforced key counts as an index, or as a row's identifier. */
public record KeyListings(TableListings tables) {
    /** One column of a constraint. Its position counts from 1. */
    private record Part(Directory.Table table, Directory.Rule rule, int position) {
        String column() {
            return rule.columns().get(position - 1);
        }
    }

    public static KeyListings of(@Nullable String catalog, @Nullable String schema, @Nullable String table) {
        return new KeyListings(
                new TableListings(NameFilter.exactly(catalog), NameFilter.exactly(schema), NameFilter.exactly(table)));
    }

    public MetadataListing primaryKeys(Directory directory) {
        var listing = new MetadataListing(ListingColumns.PRIMARY_KEYS);
        parts(directory, Directory.Rule::isPrimaryKey)
                .forEach(part -> TableListings.row(listing, part.table())
                        .set("COLUMN_NAME", part.column())
                        .set("KEY_SEQ", part.position())
                        .set("PK_NAME", part.rule().name()));
        return listing.sortedBy("COLUMN_NAME");
    }

    public MetadataListing indexes(Directory directory) {
        var listing = new MetadataListing(ListingColumns.INDEXES);
        parts(directory, rule -> rule.isKey() && rule.enforced())
                .forEach(part -> TableListings.row(listing, part.table())
                        .set("NON_UNIQUE", false)
                        .set("INDEX_NAME", part.rule().name())
                        .set("TYPE", DatabaseMetaData.tableIndexOther)
                        .set("ORDINAL_POSITION", part.position())
                        .set("COLUMN_NAME", part.column()));
        return listing.sortedBy("INDEX_NAME");
    }

    public MetadataListing rowIdentifier(Directory directory) {
        var listing = new MetadataListing(ListingColumns.ROW_COLUMNS);
        parts(directory, rule -> rule.isPrimaryKey() && rule.enforced())
                .forEach(part -> directory.details(part.table()).columns().stream()
                        .filter(column -> column.name().equals(part.column()))
                        .forEach(column -> {
                            JdbcType type = JdbcType.of(DataType.named(column.type()));
                            listing.add()
                                    .set("SCOPE", DatabaseMetaData.bestRowSession)
                                    .set("COLUMN_NAME", column.name())
                                    .set("DATA_TYPE", type.code())
                                    .set("TYPE_NAME", column.type())
                                    .set("COLUMN_SIZE", type.precision())
                                    .set("DECIMAL_DIGITS", type.scale())
                                    .set("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo);
                        }));
        return listing;
    }

    /** The foreign keys of these tables that refer to those others, sorted by the table whose columns start with the prefix: PK or FK. */
    public MetadataListing foreignKeys(Directory directory, KeyListings parents, String prefix) {
        var listing = new MetadataListing(ListingColumns.FOREIGN_KEYS);
        parts(
                        directory,
                        rule -> rule.parent()
                                .filter(parent -> parents.tables.passes(parent.table()))
                                .isPresent())
                .forEach(part -> {
                    Directory.Parent parent = part.rule().parent().orElseThrow();
                    MetadataListing.Row row = listing.add()
                            .set("KEY_SEQ", part.position())
                            .set("UPDATE_RULE", DatabaseMetaData.importedKeyNoAction)
                            .set("DELETE_RULE", DatabaseMetaData.importedKeyNoAction)
                            .set("FK_NAME", part.rule().name())
                            .set("PK_NAME", parent.key().orElse(null))
                            .set("DEFERRABILITY", DatabaseMetaData.importedKeyNotDeferrable);
                    name(row, "PK", parent.table(), parent.columns().get(part.position() - 1));
                    name(row, "FK", part.table(), part.column());
                });
        return listing.sortedBy(prefix + "TABLE_NAME")
                .sortedBy(prefix + "TABLE_SCHEM")
                .sortedBy(prefix + "TABLE_CAT");
    }

    private static void name(MetadataListing.Row row, String prefix, Directory.Table table, String column) {
        row.set(prefix + "TABLE_CAT", table.schema().catalog())
                .set(prefix + "TABLE_SCHEM", table.schema().name())
                .set(prefix + "TABLE_NAME", table.name())
                .set(prefix + "COLUMN_NAME", column);
    }

    private Stream<Part> parts(Directory directory, Predicate<Directory.Rule> wanted) {
        return tables.tablesOf(directory)
                .flatMap(table -> directory.details(table).constraints().stream()
                        .filter(wanted)
                        .flatMap(rule -> IntStream.rangeClosed(1, rule.columns().size())
                                .mapToObj(position -> new Part(table, rule, position))));
    }
}
