package dev.growler.planner.define;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.RuleAudit;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Whether a table's present columns hold a snapshot's rows whole. All branches share those columns, so every statement
 * that moves a branch to an existing snapshot asks this first.
 */
public final class SnapshotFit {
    private final TableVersion table;
    private final Snapshot snapshot;
    private final Schema written;
    private final PlanContext context;

    public SnapshotFit(TableVersion table, Snapshot snapshot, PlanContext context) {
        this.table = table.withSnapshot(snapshot);
        this.snapshot = snapshot;
        this.written = table.at(snapshot).schema();
        this.context = context;
    }

    /** Refuses a snapshot that does not fit. */
    public void check() {
        misfit().ifPresent(reason -> {
            throw SchemaDrift.refusal(table, snapshot, reason);
        });
        checkRules(table.metadata());
    }

    /** Reads the rows for each rule that they may never have been held against. */
    private TableMetadata checkRules(TableMetadata metadata) {
        var rules = TableRules.of(metadata);
        Supplier<RuleAudit> audit = () -> RuleAudit.of(table.under(metadata), context.lookup());
        boolean isReplaced = Ancestry.mayHaveReplacedRows(table.metadata(), snapshot);
        for (Constraint constraint : rules.constraints(table.id().name())) {
            if (rules.enforces(constraint)
                    && (isReplaced
                            || snapshot.sequenceNumber() <= constraint.since().orElse(-1))) {
                audit.get().of(constraint).ifPresent(finding -> refuse(finding, "Drop that constraint first"));
            }
        }
        for (Types.NestedField column : rules.schema().columns()) {
            if (rules.generation(column).isPresent() && (isReplaced || wasComputedOtherwise(column, rules))) {
                audit.get().ofGenerated(column).ifPresent(finding -> refuse(finding, "Drop that column first"));
            }
            if ((isReplaced || !isBranchHead()) && rules.declaresType(column)) {
                audit.get().ofDeclaredType(column).ifPresent(finding -> refuse(finding, "Widen that type first"));
            }
        }
        return metadata;
    }

    /** Whether the snapshot lacks the column, or had another type for one that it is computed from. */
    private boolean wasComputedOtherwise(Types.NestedField generated, TableRules rules) {
        return rules.sourcesOf(List.of(generated.fieldId())).stream()
                .anyMatch(source -> !source.type().equals(written.findType(source.fieldId())));
    }

    private void refuse(RuleAudit.Finding finding, String advice) {
        throw new GrowlerException(
                finding.state(),
                "Cannot return table %s to snapshot %d: %s. %s"
                        .formatted(table.id(), snapshot.snapshotId(), finding.text(), advice));
    }

    private boolean isBranchHead() {
        return table.metadata().refs().values().stream()
                .anyMatch(ref -> ref.isBranch() && ref.snapshotId() == snapshot.snapshotId());
    }

    /**
     * The table's metadata, ready for a branch to point at the snapshot. If the snapshot does not fit, main gives the table
     * the snapshot's definition again, and any other branch is refused.
     */
    public TableMetadata preparedFor(String branch) {
        if (!branch.equals(SnapshotRef.MAIN_BRANCH)) {
            check();
            return table.metadata();
        }
        if (misfit().isEmpty()) {
            return checkRules(table.metadata());
        }
        return withColumns(written);
    }

    /** The table's metadata with columns that the snapshot has had, ready for main to point at the snapshot. */
    public TableMetadata withColumns(Schema columns) {
        TableMetadata restored = PastDefinition.restore(table, snapshot, columns);
        table.metadata().refs().forEach((name, ref) -> {
            if (ref.isBranch() && !name.equals(SnapshotRef.MAIN_BRANCH)) {
                checkBranchSurvives(name, table.metadata().snapshot(ref.snapshotId()), restored);
            }
        });
        return checkRules(restored);
    }

    private void checkBranchSurvives(String branch, Snapshot head, TableMetadata restored) {
        new SnapshotFit(table.under(restored), head, context)
                .misfit(field -> table.schema().findField(field.fieldId()) != null)
                .filter(reason -> new SnapshotFit(table, head, context).misfit().isEmpty())
                .ifPresent(reason -> {
                    throw new GrowlerException(
                            SqlState.NOT_READY,
                            "Cannot move main of table %s to snapshot %d: that needs the snapshot's own columns, which do not fit the branch %s, as %s. Tag that branch and drop it first"
                                    .formatted(table.id(), snapshot.snapshotId(), branch, reason));
                });
    }

    private Optional<String> misfit() {
        return misfit(field -> !wasGivenUp(field));
    }

    /** Why the snapshot does not fit, if its missing fields that pass the test are to come back. */
    private Optional<String> misfit(Predicate<Types.NestedField> isWanted) {
        return SchemaDrift.retyped(written, table.schema())
                .or(() -> SchemaDrift.missing(written, table.schema()).stream()
                        .filter(isWanted.and(this::matters))
                        .findFirst()
                        .map(field -> SchemaDrift.lacks(written, field)))
                .or(this::brokenNotNull);
    }

    /**
     * Whether the field was dropped while the snapshot was current, and so is no part of what a move undoes. If its name
     * has been used again, the old values would seem to have turned into NULL.
     */
    private boolean wasGivenUp(Types.NestedField field) {
        TableMetadata metadata = table.metadata();
        if (Ancestry.isFromBeforeReplacement(metadata, snapshot)) {
            return false;
        }

        boolean successorLacksIt = metadata.snapshots().stream()
                .filter(next -> Objects.equals(next.parentId(), snapshot.snapshotId()))
                .anyMatch(next -> table.at(next).schema().findField(field.fieldId()) == null);
        boolean nameIsReused = table.schema().idToName().values().stream()
                .anyMatch(name -> Names.match(name, written.findColumnName(field.fieldId())));
        return isBranchHead() || (successorLacksIt && !nameIsReused);
    }

    /** A load makes a field without values anew when it learns the field's type, and that loses nothing. */
    private boolean matters(Types.NestedField field) {
        return table.schema().findField(written.findColumnName(field.fieldId())) == null
                || !Ancestry.isRelatedToMain(table.metadata(), snapshot)
                || anyRow(table.at(snapshot), RowRules.hasValue(written, field.fieldId()));
    }

    /** Iceberg's readers trust NOT NULL, so the rows are read if a column has become so since. */
    private Optional<String> brokenNotNull() {
        return table.schema().columns().stream()
                .filter(column -> TypeUtil.indexById(Types.StructType.of(column)).values().stream()
                        .anyMatch(this::hasBecomeRequired))
                .filter(column -> anyRow(table, RowRules.lacksRequired(column, Sql.name(column.name()))))
                .findFirst()
                .map(column -> "%s is NOT NULL, and held NULL then".formatted(column.name()));
    }

    private boolean hasBecomeRequired(Types.NestedField field) {
        Types.NestedField then = written.findField(field.fieldId());
        return field.isRequired() && (then == null || then.isOptional());
    }

    private boolean anyRow(TableVersion version, Sql condition) {
        Sql rows = context.reads().hidden(new Contents.Stored(version, false)).name();
        return "true".equals(context.evaluate(Sql.of("EXISTS (FROM ? WHERE ?)", rows, condition)));
    }
}
