package dev.growler.parser.ast;

import java.util.List;

/** A type as written, in DuckDB's, Spark's or Iceberg's spelling. */
public sealed interface TypeName {
    int offset();

    /** The name is in upper case, with single spaces: {@code TIMESTAMP WITH TIME ZONE}. */
    record Simple(String name, List<Integer> arguments, int offset) implements TypeName {}

    record ListOf(TypeName element, boolean elementRequired, int offset) implements TypeName {}

    record MapOf(TypeName key, TypeName value, boolean valueRequired, int offset) implements TypeName {}

    record StructOf(List<ColumnDefinition> fields, int offset) implements TypeName {}
}
