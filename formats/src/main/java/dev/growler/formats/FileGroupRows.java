package dev.growler.formats;

import dev.growler.common.Sql;
import dev.growler.formats.parquet.ConvertedField;
import dev.growler.formats.source.FileReader;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.formats.value.Labels;
import dev.growler.parser.StatementParser;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.types.Leaves;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows of those files of a load that one query reads.
 *
 * @param query as {@link Input#query}
 */
record FileGroupRows(
        List<Path> files, Sql query, List<Analyzer.Column> columns, MissingFields gaps, List<ConvertedField> restated) {
    FileGroupRows(List<Path> files, Sql query, List<Analyzer.Column> columns, MissingFields gaps) {
        this(files, query, columns, gaps, List.of());
    }

    /** Refuses restated fields that the table would misread or other files contradict, and gives the notices about the rest. */
    static List<String> review(List<FileGroupRows> parts, FileReader.Wanted wanted) {
        List<ConvertedField> fields =
                parts.stream().flatMap(part -> part.restated().stream()).toList();
        var byPath = new HashMap<List<String>, Map<ConvertedField.Form, ConvertedField>>();
        fields.forEach(
                field -> byPath.computeIfAbsent(keyOf(field.path()), path -> new EnumMap<>(ConvertedField.Form.class))
                        .putIfAbsent(field.form(), field));
        for (FileGroupRows part : fields.isEmpty() ? List.<FileGroupRows>of() : parts) {
            part.leaves()
                    .forEach(leaf -> byPath.getOrDefault(keyOf(leaf.path()), Map.of())
                            .values()
                            .forEach(field ->
                                    part.fileWith(leaf.path()).ifPresent(file -> field.checkBeside(file, leaf))));
        }
        return fields.stream()
                .flatMap(field -> field.review(wanted).stream())
                .distinct()
                .toList();
    }

    private Stream<Leaves.Leaf> leaves() {
        return columns.stream()
                .flatMap(column -> Leaves.of(column.name(), StatementParser.parseType(column.type())).stream());
    }

    /** The first of its files that has the path's column. */
    private Optional<Path> fileWith(List<String> path) {
        Set<String> lacking = Set.copyOf(gaps.filesWithout(path.subList(0, 1)));
        return files.stream().filter(file -> !lacking.contains(file.toString())).findFirst();
    }

    private static List<String> keyOf(List<String> path) {
        return path.stream().map(step -> Labels.key(Labels.name(step))).toList();
    }
}
