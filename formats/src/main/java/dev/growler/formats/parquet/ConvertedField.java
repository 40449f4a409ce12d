package dev.growler.formats.parquet;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.formats.source.FileReader;
import dev.growler.planner.define.SourceTypes;
import dev.growler.planner.types.Leaves;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A field of a type that Iceberg lacks, whose values are loaded in another form. Some columns would take that form
 * though they hold a different one, such as milliseconds or WKT.
 */
public record ConvertedField(String file, List<String> path, Form form) {
    public enum Form {
        SECONDS("a duration", Types.DecimalType.of(28, 9)),
        WKB("a geometry", Types.BinaryType.get());

        private final String noun;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Type type;

        Form(String noun, Type type) {
            this.noun = noun;
            this.type = type;
        }
    }

    /** Refuses a column that is unfit for the form, and gives what the user should know, if anything. */
    public Optional<String> review(FileReader.Wanted wanted) {
        String name = String.join(".", path);
        Type.TypeID type = wanted.typeOf(path).map(Type::typeId).orElse(Type.TypeID.UNKNOWN);
        if (form == Form.SECONDS && (type == Type.TypeID.INTEGER || type == Type.TypeID.LONG)) {
            throw refusal(
                    "%s is a duration, and the table has whole numbers of an unknown unit there. It is read as seconds, so convert it, as in add_columns = (%s * 1000 AS %s)"
                            .formatted(name, name, name));
        } else if (form == Form.WKB && type == Type.TypeID.STRING) {
            throw refusal(
                    "%s is a geometry, and the table has text there. It is read as WKB bytes, so convert it, as in add_columns = (ST_AsText(ST_GeomFromWKB(%s)) AS %s)"
                            .formatted(name, name, name));
        }
        return form == Form.SECONDS
                ? Optional.of("The durations in %s are read as seconds".formatted(name))
                : Optional.empty();
    }

    /** Refuses another file of the load that has the field in another form, as nothing tells that their values are alike. */
    public void checkBeside(Path other, Leaves.Leaf its) {
        if (!SourceTypes.isNull(its.type())
                && !SourceTypes.primitive(its.type()).equals(Optional.of(form.type))) {
            throw refusal(
                    "%s is %s there, but %s in %s. Load the files separately, and convert one kind with add_columns"
                            .formatted(
                                    String.join(".", path),
                                    form.noun,
                                    its.type().name(),
                                    other));
        }
    }

    private GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.INVALID_DATA, "Cannot load %s: %s".formatted(file, reason));
    }
}
