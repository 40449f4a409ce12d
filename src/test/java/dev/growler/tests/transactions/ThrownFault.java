package dev.growler.tests.transactions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.PositionOutputStream;

/** Makes calls to the catalog and to FileIO throw. A write fails as on a full disk. */
final class ThrownFault extends Fault {
    private static final Set<String> FAILING = Set.of(
            "InputFile.newStream",
            "FileIO.deleteFile",
            "TableOperations.refresh",
            "TableOperations.commit",
            "CatalogStore.now",
            "CatalogStore.schemasIn",
            "CatalogStore.tablesIn",
            "CatalogStore.viewsIn",
            "CatalogStore.operations",
            "CatalogStore.newTableLocation");

    @Override
    List<String> expected() {
        return List.of("InputFile.newStream", "write", "TableOperations.commit", "commit, answer lost");
    }

    @Override
    public Object call(String operation, Object[] arguments, Callable<Object> real) throws Exception {
        if (operation.equals("CatalogStore.atomically")) {
            return commit(arguments, real);
        }
        if (operation.startsWith("OutputFile.create")) {
            check(operation);
            var stream = (PositionOutputStream) real.call();
            return strikes("write") ? new FullDisk(stream) : stream;
        }
        if (FAILING.contains(operation)) {
            check(operation);
        }
        return real.call();
    }

    private Object commit(Object[] arguments, Callable<Object> real) throws Exception {
        check("begin");
        var changes = (Runnable) arguments[0];
        arguments[0] = (Runnable) () -> {
            changes.run();
            check("commit, refused");
            loseAnswer("commit, lost on its way");
        };
        Object result = real.call();
        loseAnswer("commit, answer lost");
        return result;
    }

    private void check(String operation) {
        if (strikes(operation)) {
            throw new UncheckedIOException(new IOException("Input/output error"));
        }
    }

    private void loseAnswer(String operation) {
        if (strikes(operation)) {
            throw new CommitStateUnknownException(new IOException("Connection reset"));
        }
    }

    /** Takes a few bytes, and no more. */
    private static final class FullDisk extends PositionOutputStream {
        private static final int ROOM = 20;

        private final PositionOutputStream file;

        FullDisk(PositionOutputStream file) {
            this.file = file;
        }

        @Override
        public long getPos() throws IOException {
            return file.getPos();
        }

        @Override
        public void write(int value) throws IOException {
            if (getPos() == ROOM) {
                throw new IOException("No space left on device");
            }
            file.write(value);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
