package dev.growler.planner.rules;

import dev.growler.common.Sql;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A type that has fewer values than the Iceberg type in which it is stored: a small or unsigned integer, JSON or an ENUM. */
public record DeclaredType(String text) {
    private static final Map<String, String> SYNONYMS = Map.of(
            "INT1",
            "TINYINT",
            "BYTE",
            "TINYINT",
            "INT2",
            "SMALLINT",
            "INT16",
            "SMALLINT",
            "SHORT",
            "SMALLINT",
            "UINT8",
            "UTINYINT",
            "UINT16",
            "USMALLINT",
            "UINT32",
            "UINTEGER",
            "UINT64",
            "UBIGINT",
            "UINT128",
            "UHUGEINT");
    private static final Map<String, Type> STORED = Map.of(
            "TINYINT",
            Types.IntegerType.get(),
            "SMALLINT",
            Types.IntegerType.get(),
            "UTINYINT",
            Types.IntegerType.get(),
            "USMALLINT",
            Types.IntegerType.get(),
            "UINTEGER",
            Types.LongType.get(),
            "UBIGINT",
            Types.DecimalType.of(20, 0),
            "UHUGEINT",
            Types.DecimalType.of(38, 0),
            "JSON",
            Types.StringType.get());

    /** Empty for a type that Iceberg has itself. */
    public static Optional<DeclaredType> of(TypeName.Simple type) {
        if (!type.labels().isEmpty()) {
            return Optional.of(new DeclaredType("ENUM(" + Sql.list(type.labels(), Sql::string) + ")"));
        }
        return Optional.of(SYNONYMS.getOrDefault(type.name(), type.name()))
                .filter(STORED::containsKey)
                .map(DeclaredType::new);
    }

    public boolean isJson() {
        return text.equals("JSON");
    }

    /** A field that has since been widened has only its new type. */
    boolean isStoredAs(Type type) {
        return type.equals(isEnum() ? Types.StringType.get() : STORED.get(text));
    }

    /** Whether a stored value is not one of the type's. */
    Sql excludes(Sql value) {
        Sql fits = isJson()
                ? Sql.of("json_valid(?)", value)
                : isEnum()
                        ? Sql.of(
                                "list_contains([?], encode(?))",
                                Sql.list(labels(), label -> Sql.of("encode(?)", Sql.string(label))),
                                value)
                        : Sql.of("TRY_CAST(? AS ?) IS NOT NULL", value, Sql.printed(text));
        return Sql.of("(? IS NOT NULL AND NOT ?)", value, fits);
    }

    private boolean isEnum() {
        return text.startsWith("ENUM(");
    }

    private List<String> labels() {
        return StatementParser.parseType(text) instanceof TypeName.Simple simple ? simple.labels() : List.of();
    }
}
