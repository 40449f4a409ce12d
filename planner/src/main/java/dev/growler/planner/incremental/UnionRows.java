package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rows of one or more queries together, each brought to the same columns. */
final class UnionRows implements Derivation {
    /** A query, with the position of its own column for each of the union's, or -1 if it has none. */
    record Part(Derivation query, List<Integer> sources) {}

    private final List<Part> parts;
    private final List<Analyzer.Column> columns;

    UnionRows(List<Part> parts, List<Analyzer.Column> columns) {
        this.parts = parts;
        this.columns = columns;
    }

    /** The rows of one query, whose columns get other names or types. */
    static Derivation of(Derivation query, List<Analyzer.Column> columns) {
        return query.columns().equals(columns)
                ? query
                : new UnionRows(
                        List.of(new Part(
                                query,
                                IntStream.range(0, columns.size()).boxed().toList())),
                        columns);
    }

    @Override
    public List<Analyzer.Column> columns() {
        return columns;
    }

    @Override
    public List<Derivation> inputs() {
        return parts.stream().map(Part::query).toList();
    }

    @Override
    public Sql rows(When when, Optional<Among> wanted) {
        return Delta.union(parts.stream()
                        .map(part -> aligned(part.query().rows(when, wanted.map(among -> within(among, part))), part))
                        .toList())
                .orElseThrow();
    }

    @Override
    public Delta delta() {
        return Delta.sum(parts.stream()
                .map(part -> part.query().delta().map(rows -> aligned(rows, part)))
                .toList());
    }

    /** A key says nothing of a column that is cast. */
    private Among within(Among wanted, Part part) {
        return new Among(
                wanted.keys(),
                wanted.values(column -> Optional.of(part.sources().get(column))
                        .filter(source -> source >= 0
                                && KeyRanges.areAlike(
                                        part.query().columns().get(source).type(),
                                        columns.get(column).type()))));
    }

    private Sql aligned(Sql rows, Part part) {
        return Sql.of(
                "SELECT ? FROM (?) AS part",
                Sql.list(IntStream.range(0, columns.size()).boxed().toList(), column -> {
                    int source = part.sources().get(column);
                    return Sql.of(
                            "CAST(? AS ?) AS ?",
                            source < 0
                                    ? Sql.of("NULL")
                                    : Sql.name(List.of(
                                            "part",
                                            part.query().columns().get(source).name())),
                            Sql.printed(columns.get(column).type()),
                            Sql.name(columns.get(column).name()));
                }),
                rows);
    }
}
