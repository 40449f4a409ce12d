package dev.growler.executor.confine;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.Set;

/**
 * The settings of DuckDB's that SQL may change. DuckDB itself holds statements, pragmas and functions to the list. Those
 * that name a file to write or code to load are not on it, and can only be given as a connection's properties.
 */
final class SettingRules {
    /** With {@code external_access=false}. */
    static final Set<String> CONFINED = words("""
            timezone calendar default_collation default_null_order default_order ieee_floating_point_ops
            integer_division preserve_identifier_case pivot_limit explain_output
            """);

    /** Growler's own SETs go by this list too. {@link ExportGuard} checks the value of {@code temp_directory}. */
    private static final Set<String> OTHERS = words("""
            allocator_background_threads allocator_bulk_deallocation_flush_threshold allocator_flush_threshold
            approximate_join_order_threshold asof_loop_join_threshold async_threads binary_as_string
            block_allocator_memory cache_local_files catalog_error_max_schemas delim_join_as_cte
            disable_parquet_prefetching disable_timestamptz_casts disabled_compression_methods disabled_optimizers
            dynamic_or_filter_threshold enable_external_file_cache enable_fsst_vectors enable_geoparquet_conversion
            enable_http_metadata_cache enable_macro_dependencies enable_optimizer enable_profiling enable_progress_bar
            enable_progress_bar_print enable_view_dependencies error_on_division_by_zero external_threads
            file_search_path force_compression geometry_minimum_shredding_size http_proxy http_proxy_password
            http_proxy_username ignore_unknown_crs index_scan_max_count index_scan_percentage jdbc_stream_results
            json_geometry_format late_materialization_max_rows max_execution_time max_memory
            max_streaming_buffer_size max_temp_directory_size memory_limit merge_join_threshold
            nested_loop_join_threshold null_order operator_memory_limit order_by_non_integer_literal
            ordered_aggregate_threshold parquet_metadata_cache parquet_prefetch_column_gap
            partitioned_write_flush_threshold partitioned_write_max_open_files perfect_ht_threshold pin_threads
            pivot_filter_threshold prefer_range_joins prefetch_all_parquet_files preserve_insertion_order
            profiling_coverage profiling_renderer_settings progress_bar_time read_ahead_depth
            regex_match_operator_semantics scalar_subquery_error_on_multiple_rows scheduler_process_partial
            show_behavior streaming_buffer_size table_function_identifier_conversion temp_directory
            temp_file_encryption threads tracked_metrics validate_external_file_cache variant_minimum_shredding_size
            worker_threads write_buffer_row_group_count write_buffer_row_group_memory_limit zstd_min_string_length
            """);

    private SettingRules() {}

    /** From now on DuckDB refuses to change any other setting. */
    static void lock(Duck duck) {
        // DuckDB parses one text much faster than a list of many.
        String names = String.join(",", CONFINED) + "," + String.join(",", OTHERS);
        duck.run(
                Sql.of("SET allowed_configs = string_split(?, ','); SET lock_configuration = true", Sql.string(names)));
    }

    /** Whether the setting's value is known to name no place that DuckDB writes to. */
    static boolean writesNothing(String setting) {
        String name = Names.fold(setting);
        return CONFINED.contains(name) || (OTHERS.contains(name) && !name.equals("temp_directory"));
    }

    /** Whether it is a SET, RESET or PRAGMA, and not about a variable. */
    static boolean isChange(Sql statement) {
        var tokens = new Tokens(new Span(statement.text(), 0));
        return Set.of("SET", "RESET", "PRAGMA").contains(tokens.keyword(0)) && !tokens.are(1, "VARIABLE");
    }

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}
