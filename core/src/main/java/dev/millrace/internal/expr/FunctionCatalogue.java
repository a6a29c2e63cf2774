package dev.millrace.internal.expr;

import java.util.List;
import java.util.Set;

/**
 * What kind each of DuckDB's functions is. Asking DuckDB would take a fifth of a run that has nothing to do, so the
 * names are listed here, and a test keeps them in step with it.
 */
final class FunctionCatalogue {
    static final Set<String> AGGREGATES = names("""
            any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_max_nulls_last
            arg_min arg_min_null arg_min_nulls_last argmax argmin array_agg avg bit_and bit_or bit_xor bitstring_agg bool_and
            bool_or combine_aggr corr count count_if count_star countif covar_pop covar_samp decimal_average entropy favg first
            fsum group_concat histogram histogram_exact kahan_sum kurtosis kurtosis_pop last list listagg lttb mad max max_by
            mean median min min_by mode product quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count
            regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness stddev stddev_pop
            stddev_samp string_agg sum sum_no_overflow sumkahan var_pop var_samp variance variant_group_object
            """);

    /** Aggregates that DuckDB lacks, and for which Millrace writes SQL. */
    static final Set<String> ADDED_AGGREGATES = names("last_k top_k");

    /** Macros with an aggregate inside. */
    static final Set<String> AGGREGATE_MACROS = names("""
            geomean geometric_mean json_group_array json_group_object json_group_structure variant_group_array wavg weighted_avg
            """);

    /** Pure macros that use an argument more than once. */
    static final Set<String> COPYING_MACROS = names("""
            array_pop_back array_to_string array_to_string_comma_default fmod format_pg_type json_group_array json_group_object
            map_to_pg_oid millrace_checked_geojson millrace_checked_wkb millrace_checked_wkt millrace_srid millrace_try_checked_wkt
            nullif split_part st_x st_y wavg weighted_avg
            """);

    /** Functions of the clock, chance or the connection, and the macros that call one or hold a subquery. */
    static final Set<String> IMPURE = names("""
            ago current_catalog current_connection_id current_database current_date current_localtime current_localtimestamp
            current_query current_query_id current_role current_schema current_schemas current_setting current_transaction_id
            current_user currval format_type gen_random_uuid get_block_size get_current_time get_current_timestamp getvariable
            in_search_path nextval now pg_conf_load_time pg_get_constraintdef pg_get_viewdef pg_postmaster_start_time pg_sleep
            random reservoir_quantile session_user setseed setval sleep_ms stats today transaction_timestamp txid_current user
            uuid uuidv4 uuidv7 vector_type write_log
            """);

    private static final List<String> BRIDGE_PREFIXES =
            List.of("millrace_pull_", "millrace_previous_", "millrace_input_");

    /** Functions that give several rows for one, and the macros that call one. */
    static final Set<String> UNNESTING = names("generate_subscripts regexp_split_to_table unlist unnest");

    /** Functions of a list and then a lambda. */
    static final Set<String> TAKE_LAMBDAS = names("""
            apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce list_transform reduce
            """);

    private FunctionCatalogue() {}

    static boolean isImpure(Expression node) {
        // With one argument, age() counts from today.
        return isImpure(node.function())
                || (node.function().equals("age") && node.arguments().size() == 1);
    }

    /** The functions through which rows cross to Java hold state too, and stay in a database that is used again. */
    static boolean isImpure(String function) {
        return IMPURE.contains(function) || BRIDGE_PREFIXES.stream().anyMatch(function::startsWith);
    }

    static Set<String> names(String list) {
        return Set.of(list.strip().split("\\s+", -1));
    }
}
