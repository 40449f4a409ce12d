package dev.growler.parser.ast;

import java.util.List;

/** A type as written, in DuckDB's, Spark's or Iceberg's spelling. */
public sealed interface TypeName {
    int offset();

    /**
     * A type without parts.
     *
     * @param name in upper case, with single spaces: {@code TIMESTAMP WITH TIME ZONE}
     * @param labels those of an ENUM
     */
    record Simple(String name, List<Integer> arguments, List<String> labels, int offset) implements TypeName {
        public Simple(String name, List<Integer> arguments, int offset) {
            this(name, arguments, List.of(), offset);
        }
    }

    record ListOf(TypeName element, boolean elementRequired, int offset) implements TypeName {}

    record MapOf(TypeName key, TypeName value, boolean valueRequired, int offset) implements TypeName {}

    record StructOf(List<ColumnDefinition> fields, int offset) implements TypeName {}
}
