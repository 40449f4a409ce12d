package dev.growler.jdbc.metadata;

import dev.growler.executor.Routine;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
import dev.growler.jdbc.value.JdbcType;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The listings of types and functions. They belong to no catalog or schema. */
public final class EngineListings {
    /** Those that a table's column can have. Of two with one JDBC type, the better match is first. */
    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "INTEGER",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(38,38)",
            "VARCHAR",
            "BLOB",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMP_NS",
            "TIMESTAMP WITH TIME ZONE",
            "UUID",
            "MAP",
            "VARIANT",
            "ARRAY",
            "STRUCT");

    private EngineListings() {}

    public static MetadataListing types() {
        var listing = new MetadataListing(ListingColumns.TYPES);
        TYPES.stream()
                .map(DataType::named)
                .sorted(Comparator.comparingInt(type -> JdbcType.of(type).code()))
                .forEach(type -> describe(type, listing.add()));
        return listing;
    }

    private static void describe(DataType type, MetadataListing.Row row) {
        JdbcType jdbc = JdbcType.of(type);
        boolean isDecimal = type.kind() == TypeKind.DECIMAL;
        boolean isText = type.kind() == TypeKind.VARCHAR;
        boolean isQuoted = jdbc.precision() > 0 && !jdbc.signed() && type.kind() != TypeKind.BOOLEAN;
        row.set("TYPE_NAME", isDecimal ? "DECIMAL" : type.name())
                .set("DATA_TYPE", jdbc.code())
                .set("PRECISION", jdbc.precision() == 0 ? null : jdbc.precision())
                .set("LITERAL_PREFIX", isQuoted ? (isText ? "'" : type.name() + " '") : null)
                .set("LITERAL_SUFFIX", isQuoted ? "'" : null)
                .set("CREATE_PARAMS", isDecimal ? "precision,scale" : null)
                .set("NULLABLE", DatabaseMetaData.typeNullable)
                .set("CASE_SENSITIVE", isText)
                .set("SEARCHABLE", isText ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic)
                .set("UNSIGNED_ATTRIBUTE", false)
                .set("FIXED_PREC_SCALE", isDecimal)
                .set("AUTO_INCREMENT", false)
                .set("MINIMUM_SCALE", isDecimal ? 0 : jdbc.scale())
                .set("MAXIMUM_SCALE", jdbc.scale())
                .set("NUM_PREC_RADIX", jdbc.signed() ? 10 : null);
    }

    public static MetadataListing functions(List<Routine> routines) {
        var listing = new MetadataListing(ListingColumns.FUNCTIONS);
        for (Routine routine : routines) {
            row(listing, routine)
                    .set("REMARKS", routine.description().orElse(null))
                    .set(
                            "FUNCTION_TYPE",
                            routine.result().isPresent()
                                    ? DatabaseMetaData.functionNoTable
                                    : DatabaseMetaData.functionReturnsTable);
        }
        return listing;
    }

    public static MetadataListing functionColumns(List<Routine> routines, Predicate<String> wanted) {
        var listing = new MetadataListing(ListingColumns.FUNCTION_COLUMNS);
        for (Routine routine : routines) {
            routine.result()
                    .filter(type -> wanted.test("result"))
                    .ifPresent(type -> parameter(row(listing, routine), new Column("result", type), 0));
            for (int i = 0; i < routine.parameters().size(); i++) {
                if (wanted.test(routine.parameters().get(i).name())) {
                    parameter(row(listing, routine), routine.parameters().get(i), i + 1);
                }
            }
        }
        return listing;
    }

    private static void parameter(MetadataListing.Row row, Column parameter, int position) {
        JdbcType type = JdbcType.of(parameter.type());
        row.set("COLUMN_NAME", parameter.name())
                .set("COLUMN_TYPE", position == 0 ? DatabaseMetaData.functionReturn : DatabaseMetaData.functionColumnIn)
                .set("DATA_TYPE", type.code())
                .set("TYPE_NAME", parameter.type().name())
                .set("PRECISION", type.precision())
                .set("SCALE", type.scale())
                .set("NULLABLE", DatabaseMetaData.functionNullableUnknown)
                .set("ORDINAL_POSITION", position)
                .set("IS_NULLABLE", "");
    }

    private static MetadataListing.Row row(MetadataListing listing, Routine routine) {
        String signature = routine.parameters().stream()
                .map(parameter -> parameter.type().name())
                .collect(Collectors.joining(", ", routine.name() + "(", ")"));
        return listing.add().set("FUNCTION_NAME", routine.name()).set("SPECIFIC_NAME", signature);
    }
}
