package dev.growler.jdbc.metadata;

import dev.growler.common.Directory;
import dev.growler.common.Names;
import dev.growler.executor.result.DataType;
import dev.growler.jdbc.value.JdbcType;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings of the schemas and tables that pass three filters. */
public record TableListings(Predicate<String> catalog, Predicate<String> schema, Predicate<String> table) {

    public static MetadataListing catalogs(Directory directory) {
        var listing = new MetadataListing(ListingColumns.CATALOGS);
        directory.schemas().stream()
                .map(Directory.Schema::catalog)
                .distinct()
                .forEach(name -> listing.add().set("TABLE_CAT", name));
        return listing;
    }

    public static MetadataListing tableTypes() {
        var listing = new MetadataListing(ListingColumns.TABLE_TYPES);
        List.of("MATERIALIZED VIEW", "TABLE", "VIEW")
                .forEach(type -> listing.add().set("TABLE_TYPE", type));
        return listing;
    }

    public MetadataListing schemas(Directory directory) {
        var listing = new MetadataListing(ListingColumns.SCHEMAS);
        schemasOf(directory)
                .forEach(found -> listing.add().set("TABLE_SCHEM", found.name()).set("TABLE_CATALOG", found.catalog()));
        return listing;
    }

    /** A comment costs a load, so only a table that is listed alone has its own. */
    public MetadataListing tables(Directory directory, String @Nullable [] types) {
        List<Directory.Table> tables = tablesOf(directory)
                .filter(found -> types == null || isOneOf(found, types))
                .toList();
        var listing = new MetadataListing(ListingColumns.TABLES);
        for (Directory.Table found : tables) {
            row(listing, found)
                    .set("TABLE_TYPE", found.type())
                    .set(
                            "REMARKS",
                            tables.size() == 1
                                    ? directory.details(found).comment().orElse(null)
                                    : null);
        }
        return listing.sortedBy("TABLE_TYPE");
    }

    public MetadataListing columns(Directory directory, Predicate<String> wanted) {
        var listing = new MetadataListing(ListingColumns.COLUMNS);
        tablesOf(directory).forEach(found -> {
            List<Directory.Column> columns = directory.details(found).columns();
            for (int i = 0; i < columns.size(); i++) {
                if (wanted.test(columns.get(i).name())) {
                    describe(columns.get(i), row(listing, found).set("ORDINAL_POSITION", i + 1));
                }
            }
        });
        return listing;
    }

    private static void describe(Directory.Column column, MetadataListing.Row row) {
        JdbcType type = JdbcType.of(DataType.named(column.type()));
        boolean hasBytes = type.code() == Types.VARCHAR || type.code() == Types.VARBINARY;
        row.set("COLUMN_NAME", column.name())
                .set("DATA_TYPE", type.code())
                .set("TYPE_NAME", column.type())
                .set("COLUMN_SIZE", type.precision() == 0 ? null : type.precision())
                .set("DECIMAL_DIGITS", type.signed() || type.scale() > 0 ? type.scale() : null)
                .set("NUM_PREC_RADIX", type.signed() ? 10 : null)
                .set("NULLABLE", column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
                .set("IS_NULLABLE", column.nullable() ? "YES" : "NO")
                .set("REMARKS", column.comment().orElse(null))
                .set("COLUMN_DEF", column.initial().orElse(null))
                .set("CHAR_OCTET_LENGTH", hasBytes ? type.precision() : null)
                .set("IS_AUTOINCREMENT", column.identity().isPresent() ? "YES" : "NO")
                .set("IS_GENERATEDCOLUMN", column.generation().isPresent() ? "YES" : "NO");
    }

    private static boolean isOneOf(Directory.Table found, String[] types) {
        Set<String> names =
                found.kind() == Directory.Kind.TABLE ? Set.of("table", "base table") : Set.of(Names.fold(found.type()));
        return Arrays.stream(types).anyMatch(type -> names.contains(Names.fold(String.valueOf(type))));
    }

    static MetadataListing.Row row(MetadataListing listing, Directory.Table found) {
        return listing.add()
                .set("TABLE_CAT", found.schema().catalog())
                .set("TABLE_SCHEM", found.schema().name())
                .set("TABLE_NAME", found.name());
    }

    private Stream<Directory.Schema> schemasOf(Directory directory) {
        return directory.schemas().stream().filter(found -> catalog.test(found.catalog()) && schema.test(found.name()));
    }

    boolean passes(Directory.Table found) {
        return catalog.test(found.schema().catalog())
                && schema.test(found.schema().name())
                && table.test(found.name());
    }

    Stream<Directory.Table> tablesOf(Directory directory) {
        return schemasOf(directory)
                .flatMap(found -> directory.tablesIn(found).stream())
                .filter(found -> table.test(found.name()));
    }
}
