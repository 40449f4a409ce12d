package dev.growler.formats.rows;

import dev.growler.common.Names;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A file without the rows that a request has no use for, so that they have no say in the types. */
public record ThinnedFile(RowFile whole, FileReader.Unwanted unwanted) implements RowFile {
    @Override
    public SourceFile file() {
        return whole.file();
    }

    @Override
    public List<String> declared() {
        return whole.declared();
    }

    @Override
    public void read(Predicate<Row> visitor) throws IOException {
        whole.read(row ->
                (row instanceof Row.Good good && isUnwanted(good.fields(), unwanted.path())) || visitor.test(row));
    }

    private boolean isNamed(String label, String name) {
        return file().format().isJson() ? label.equals(name) : Names.match(label, name);
    }

    private boolean isUnwanted(RawValue value, List<String> path) {
        if (path.isEmpty()) {
            return value instanceof RawValue.Scalar scalar && unwanted.values().contains(scalar.text());
        }
        return value instanceof RawValue.Fields object
                && IntStream.range(0, object.names().size())
                        .anyMatch(i -> isNamed(object.names().get(i), path.get(0))
                                && isUnwanted(object.values().get(i), path.subList(1, path.size())));
    }
}
