package dev.growler.planner.context;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Refuses, by name, a table with a feature that we could only approximate. */
public final class SupportedTables {
    public static final int LATEST_VERSION = 3;

    private SupportedTables() {}

    public static TableVersion check(TableVersion table) {
        TableMetadata metadata = table.metadata();
        if (metadata.formatVersion() > LATEST_VERSION) {
            throw refusal(table, "it has format version " + metadata.formatVersion());
        }
        if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
                || !metadata.encryptionKeys().isEmpty()) {
            throw refusal(table, "it is encrypted");
        }
        checkFields(table, table.schema().asStruct());
        return table;
    }

    private static void checkFields(TableVersion table, Type.NestedType type) {
        var seen = new HashMap<String, String>();
        for (Types.NestedField field : type.fields()) {
            String rival = seen.put(Names.fold(field.name()), field.name());
            if (rival != null) {
                throw refusal(
                        table, "the names of its columns %s and %s differ only in case".formatted(rival, field.name()));
            }
            Type.TypeID kind = field.type().typeId();
            if (kind == Type.TypeID.GEOMETRY || kind == Type.TypeID.GEOGRAPHY) {
                throw refusal(table, "its column %s has the type %s".formatted(field.name(), field.type()));
            }
            if (field.type().isNestedType()) {
                checkFields(table, field.type().asNestedType());
            }
        }
    }

    private static GrowlerException refusal(TableVersion table, String reason) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "Cannot use table %s: %s, which is not supported".formatted(table.id(), reason));
    }
}
