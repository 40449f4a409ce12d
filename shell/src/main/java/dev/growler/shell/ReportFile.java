package dev.growler.shell;

import dev.growler.common.GrowlerException;
import dev.growler.common.WarehouseFiles;
import dev.growler.shell.run.ErrorPrinter;
import dev.growler.shell.run.TestReport;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file of {@code --junit}, if there is one. Once it has been refused, nothing is written to it. */
final class ReportFile {
    private final CommandLineOptions options;
    private final TestReport tests;
    private final ErrorPrinter errors;
    private boolean refused;

    ReportFile(CommandLineOptions options, TestReport tests, ErrorPrinter errors) {
        this.options = options;
        this.tests = tests;
        this.errors = errors;
    }

    /** Writes the cases so far, and tells whether that worked. Before there is a connection, only the TARGET is known. */
    boolean write() {
        return options.junit == null || write(new WarehouseFiles(options.localPlaces()));
    }

    boolean write(WarehouseFiles warehouses) {
        Path file = options.junit;
        if (file == null || refused) {
            return !refused;
        }
        try {
            warehouses.checkReplaceable(file);
            if (isAmong(file, options.scriptFiles())) {
                throw new IOException("it is a script of this run");
            }
            tests.write(file);
        } catch (GrowlerException e) {
            refuse(e.getMessage(), e);
        } catch (IOException e) {
            String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            refuse("Cannot write the report %s: %s".formatted(file, reason), e);
        }
        return !refused;
    }

    private void refuse(String message, Exception cause) {
        refused = true;
        errors.print("growler: " + message, cause);
    }

    private static boolean isAmong(Path file, List<Path> others) throws IOException {
        for (Path other : others) {
            if (Files.exists(file) && Files.exists(other) && Files.isSameFile(file, other)) {
                return true;
            }
        }
        return false;
    }
}
