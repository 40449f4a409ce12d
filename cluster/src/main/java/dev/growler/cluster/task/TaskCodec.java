package dev.growler.cluster.task;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.cluster.Block;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Turns plans' values into bytes and back, by Java's serialisation. Any record, Optional and Path may be among them. */
public final class TaskCodec {
    private record OfRecord(Class<?> type, List<@Nullable Object> components) implements Serializable {}

    private record OfOptional(@Nullable Object value) implements Serializable {}

    private record OfPath(String text) implements Serializable {}

    private record OfTable(String json) implements Serializable {}

    /** Each task is sent the table's metadata. */
    private final IdentityHashMap<TableMetadata, OfTable> slimmed = new IdentityHashMap<>();

    private final boolean withCredentials;

    public TaskCodec(boolean withCredentials) {
        this.withCredentials = withCredentials;
    }

    public Block write(Object value) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new Out(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new GrowlerException(SqlState.INTERNAL_ERROR, "Cannot send work to the cluster: " + e, e);
        }
        return new Block(0, bytes.toByteArray());
    }

    /** The function is given each storage. */
    public static <T> T read(Block block, Class<T> type, UnaryOperator<FileIO> storage) {
        try (var in = new In(new ByteArrayInputStream(block.bytes()), storage)) {
            return type.cast(in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new GrowlerException(
                    SqlState.CLUSTER_FAILED,
                    "Cannot read what the cluster has sent. Do all its machines have the same jar? " + e,
                    e);
        }
    }

    /** Files are read by schemas, specs and properties, and the history may be megabytes. */
    private static OfTable withoutHistory(TableMetadata table) {
        return new OfTable(TableMetadataParser.toJson(TableMetadata.buildFrom(table)
                .removeSnapshots(table.snapshots())
                .discardChanges()
                .build()));
    }

    private final class Out extends ObjectOutputStream {
        Out(OutputStream bytes) throws IOException {
            super(bytes);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (value instanceof FileIO io) {
                return ForwardingFileIO.portable(io, withCredentials);
            } else if (value instanceof TableMetadata table) {
                return slimmed.computeIfAbsent(table, TaskCodec::withoutHistory);
            } else if (value instanceof Optional<?> optional) {
                return new OfOptional(optional.orElse(null));
            } else if (value instanceof Path path) {
                return new OfPath(path.toString());
            } else if (value instanceof Serializable) {
                return value;
            }
            // Such as a part of a list.
            return value instanceof List<?> list
                    ? new ArrayList<>(list)
                    : value instanceof Record record ? opened(record) : value;
        }

        private static OfRecord opened(Record record) throws IOException {
            var components = new ArrayList<@Nullable Object>();
            try {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    component.getAccessor().setAccessible(true);
                    components.add(component.getAccessor().invoke(record));
                }
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
            return new OfRecord(record.getClass(), components);
        }
    }

    private static final class In extends ObjectInputStream {
        private final UnaryOperator<FileIO> storage;

        In(InputStream bytes, UnaryOperator<FileIO> storage) throws IOException {
            super(bytes);
            this.storage = storage;
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object value) throws IOException {
            if (value instanceof FileIO io) {
                return io instanceof ForwardingFileIO ? io : storage.apply(io);
            } else if (value instanceof OfOptional optional) {
                return Optional.ofNullable(optional.value());
            } else if (value instanceof OfTable table) {
                return TableMetadataParser.fromJson(table.json());
            } else if (value instanceof OfPath path) {
                return Path.of(path.text());
            }
            return value instanceof OfRecord record ? built(record) : value;
        }

        private static Object built(OfRecord record) throws IOException {
            try {
                Constructor<?> canonical = record.type()
                        .getDeclaredConstructor(Arrays.stream(record.type().getRecordComponents())
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                return canonical.newInstance(record.components().toArray());
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
    }
}
