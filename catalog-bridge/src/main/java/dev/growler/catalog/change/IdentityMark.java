package dev.growler.catalog.change;

import dev.growler.catalog.table.RuleProperties;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Records how far an identity column has counted. A rival that has counted too may have given out the same values. */
public record IdentityMark(int fieldId, long lastValue) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        TableMetadata base = operations.current();
        operations.commit(
                base,
                TableMetadata.buildFrom(base)
                        .setProperties(Map.of(key(), Long.toString(lastValue)))
                        .build());
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return base.property(key(), "").equals(latest.property(key(), ""));
    }

    @Override
    public boolean isCompanion() {
        return true;
    }

    private String key() {
        return RuleProperties.Aspect.LAST_VALUE.key(fieldId);
    }
}
