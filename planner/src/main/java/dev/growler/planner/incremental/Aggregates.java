package dev.growler.planner.incremental;

import java.util.Set;
import java.util.stream.Stream;

/** DuckDB's aggregates, by what the order of their rows can do to them. Asking DuckDB would add to every first refresh. */
public final class Aggregates {
    /** The order does not matter. */
    private static final Set<String> ORDERLESS = words("""
        approx_count_distinct bit_and bit_or bit_xor bitstring_agg bool_and bool_or count count_if count_star countif decimal_average \
        histogram histogram_exact mad max median min percentile_cont percentile_disc quantile quantile_cont quantile_disc sum_no_overflow""");

    /** It matters only to how floating-point numbers are rounded. */
    private static final Set<String> ROUNDING = words("""
        avg corr covar_pop covar_samp entropy favg fsum kahan_sum kurtosis kurtosis_pop mean product regr_avgx regr_avgy regr_count \
        regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy sem skewness stddev stddev_pop stddev_samp sum sumkahan var_pop \
        var_samp variance""");

    /** It decides which values are taken, or how they are listed. */
    private static final Set<String> CHOOSING = words("""
        any_value approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_max_nulls_last arg_min arg_min_null \
        arg_min_nulls_last argmax argmin array_agg first group_concat last list listagg lttb max_by min_by mode string_agg \
        variant_group_object""");

    /** No ORDER BY can make them repeatable. Most are macros. */
    private static final Set<String> UNORDERABLE = words("""
        combine_aggr geomean geometric_mean json_group_array json_group_object json_group_structure reservoir_quantile \
        variant_group_array wavg weighted_avg""");

    private Aggregates() {}

    public static boolean has(String function) {
        return Stream.of(ORDERLESS, ROUNDING, CHOOSING, UNORDERABLE).anyMatch(set -> set.contains(function));
    }

    static boolean isOrderless(String function) {
        return ORDERLESS.contains(function);
    }

    static boolean chooses(String function) {
        return CHOOSING.contains(function);
    }

    static boolean isUnorderable(String function) {
        return UNORDERABLE.contains(function);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }
}
