package dev.growler.cluster.aggregate;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.tree.ParsedExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The columns that tasks compute for one SELECT: its groups, and what is needed to finish each of its aggregates. */
final class PartialTable {
    /** The aggregate of these over the tasks' results is the aggregate over all rows. */
    private static final Set<String> OF_THEMSELVES =
            Set.of("sum", "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor", "any_value", "product");

    /** DuckDB can export the state of these, and combine such states. */
    private static final Set<String> OF_STATES = Set.of(
            "avg",
            "mean",
            "stddev",
            "stddev_samp",
            "stddev_pop",
            "variance",
            "var_samp",
            "var_pop",
            "sem",
            "covar_pop",
            "covar_samp",
            "corr",
            "regr_avgx",
            "regr_avgy",
            "regr_slope",
            "regr_intercept",
            "regr_r2",
            "regr_sxx",
            "regr_sxy",
            "regr_syy",
            "skewness",
            "kurtosis",
            "kurtosis_pop");

    /** They ignore NULL, which can therefore stand for a row that a FILTER leaves out. */
    private static final Set<String> OF_DISTINCT_VALUES = Set.of("count", "sum", "avg", "min", "max");

    private static final Map<String, String> RANKED = Map.of(
            "arg_min", "min", "argmin", "min", "min_by", "min", "arg_max", "max", "argmax", "max", "max_by", "max");

    private final String name;
    private final List<ParsedExpression> inputs = new ArrayList<>();
    private final List<Sql> groups = new ArrayList<>();
    private final List<Sql> columns = new ArrayList<>();

    PartialTable(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    /** The user's expressions that it is computed from. */
    List<ParsedExpression> inputs() {
        return inputs;
    }

    /** The tasks' query, over a query that gives the inputs. */
    Sql over(Sql rows) {
        List<Sql> names = IntStream.range(0, Math.max(1, inputs.size()))
                .mapToObj(PartialTable::inputName)
                .toList();
        return Sql.of(
                "SELECT ? FROM (?) AS inputs(?) GROUP BY ?",
                Sql.list(columns),
                rows,
                Sql.list(names),
                groups.isEmpty() ? Sql.of("()") : Sql.list(groups));
    }

    /** Gives the column that has the group. */
    Sql group(ParsedExpression expression, Optional<String> columnName) {
        return group(input(expression), columnName);
    }

    /** Gives the aggregate over this table that comes to the same as the user's. */
    Sql finish(ParsedExpression call) {
        String function = call.function();
        if (call.isOrdered() || call.exportsState()) {
            throw new IndivisibleQuery("its %s depends on the order of the rows".formatted(function));
        }
        if (call.arguments().stream().anyMatch(argument -> !argument.name().isEmpty())) {
            throw new IndivisibleQuery("its %s has named arguments".formatted(function));
        }
        List<Sql> arguments = call.arguments().stream()
                .map(argument -> input(argument.value()))
                .toList();
        Sql filter = call.filter().isPresent() ? input(call.filter()) : Sql.TRUE;
        Sql own = Sql.name(function);
        Sql partial = Sql.of("?(?) FILTER (?)", own, Sql.list(arguments), filter);
        if (call.isDistinct()) {
            if (OF_DISTINCT_VALUES.contains(function) && arguments.size() == 1) {
                return Sql.of(
                        "?(DISTINCT ?)",
                        own,
                        group(Sql.of("CASE WHEN ? THEN ? END", filter, arguments.get(0)), Optional.empty()));
            }
        } else if (function.equals("count") || function.equals("count_star")) {
            return Sql.of("CAST(coalesce(sum(?), 0) AS BIGINT)", column(partial));
        } else if (function.equals("count_if") || function.equals("countif")) {
            return Sql.of("sum(?)", column(partial));
        } else if (OF_THEMSELVES.contains(function) && arguments.size() == 1) {
            return Sql.of("?(?)", own, column(partial));
        } else if (OF_STATES.contains(function)) {
            return Sql.of("finalize(combine_aggr(?))", column(Sql.of("? EXPORT_STATE", partial)));
        } else if (RANKED.containsKey(function) && arguments.size() == 2) {
            Sql rank = Sql.of(
                    "?(?) FILTER (CAST(? AS BOOLEAN) AND ? IS NOT NULL)",
                    Sql.name(RANKED.get(function)),
                    arguments.get(1),
                    filter,
                    arguments.get(0));
            return Sql.of("?(?, ?)", own, column(partial), column(rank));
        }
        throw new IndivisibleQuery("its %s needs all the rows of a group".formatted(function));
    }

    private Sql group(Sql value, Optional<String> columnName) {
        groups.add(value);
        return column(value, columnName);
    }

    private Sql column(Sql value) {
        return column(value, Optional.empty());
    }

    private Sql column(Sql value, Optional<String> columnName) {
        String column = columnName.orElse(RowAddress.HIDDEN + columns.size());
        columns.add(Sql.of("? AS ?", value, Sql.name(column)));
        return Sql.name(List.of(name, column));
    }

    private Sql input(ParsedExpression expression) {
        inputs.add(expression);
        return inputName(inputs.size() - 1);
    }

    private static Sql inputName(int index) {
        return Sql.name(RowAddress.HIDDEN + "_input" + index);
    }
}
