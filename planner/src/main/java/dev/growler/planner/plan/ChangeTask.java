package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowLevelOperationMode;

/**
 * The data work that turns a staged relation of {@link Changes} into files.
 *
 * @param target the files that the changes refer to by their index
 * @param newRows reads the added rows from the relation, as {@link WriteLayout#forRewrite} has them, if there can be any
 * @param repeated the error for a row that is changed twice
 */
public record ChangeTask(
        WriteLayout layout, Scan target, RowLevelOperationMode mode, Optional<Sql> newRows, String repeated) {

    /** The same for the changes to other files. */
    public ChangeTask over(List<FileScanTask> files) {
        return new ChangeTask(layout, target.with(files), mode, newRows, repeated);
    }
}
