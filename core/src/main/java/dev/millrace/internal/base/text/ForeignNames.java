package dev.millrace.internal.base.text;

import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Millrace's spelling of the steps, keys and lists of columns that dplyr, tidyr and pandas spell otherwise. */
public final class ForeignNames {
    /** Each line has some names, and what to write for them. */
    private static final String STEPS = """
            summarize agg aggregate reframe        => summarise: {total: sum(x)}
            groupby                                => group_by: [a]
            assign eval transform                  => mutate: {y: x + 1}
            transmute                              => mutate, and then select
            across mutate_at mutate_all mutate_if  => mutate: {"*": {across: [a, b], value: it + 1}}
            summarise_at summarise_all summarise_if summarize_at summarize_all => summarise: {"*": {across: [a, b], value: sum(it)}}
            query where subset loc                 => filter: x > 1
            sort sort_values order_by              => arrange: [a, b desc]
            head slice_head limit iloc             => slice: 5
            tail slice_tail                        => filter: row_number() > n() - 5
            slice_max top_n nlargest               => arrange: [x desc], and then slice: {n: 5, ties: true}
            slice_min nsmallest                    => arrange: [x], and then slice: {n: 5, ties: true}
            sample slice_sample sample_n sample_frac => filter: hash(id) % 10 = 0
            relocate                               => select: [a, "*"]
            pull                                   => select: [a]
            drop_duplicates unique                 => distinct
            value_counts tally size                => count: [a]
            add_count add_tally                    => group_by: [a], and then mutate: {n: n()}
            drop_na dropna                         => filter: x is not null
            replace_na fillna                      => mutate: {x: "coalesce(x, 0)"}
            fill ffill                             => mutate: {x: last_value(x ignore nulls) over (rows unbounded preceding)}
            astype                                 => mutate: {x: x::double}
            separate                               => mutate: {a: "split_part(x, '-', 1)"}
            unite                                  => mutate: {x: "concat_ws('-', a, b)"}
            left_join                              => join: {with: TABLE, by: [a]}
            inner_join merge                       => join: {with: TABLE, by: [a], how: inner}
            right_join                             => join: {with: TABLE, by: [a], how: right}
            full_join                              => join: {with: TABLE, by: [a], how: full}
            semi_join                              => join: {with: TABLE, by: [a], how: semi}
            anti_join                              => join: {with: TABLE, by: [a], how: anti}
            cross_join crossing expand_grid        => join: {with: TABLE, how: cross}
            merge_asof                             => features: [NAME], with a feature that takes the other table's latest value
            bind_rows rbind concat append          => union_all: {with: TABLE, fill: true}
            gather melt stack unpivot              => pivot_longer: {columns: [a, b], names_to: name, values_to: value}
            spread pivot pivot_table unstack dcast => pivot_wider: {names_from: name, values_from: value}
            expand reindex                         => complete: {columns: [a, b]}
            group_modify group_map apply           => do: {class: NAME}
            """;

    /** Each line has some keys, and the keys that may be meant by them. */
    private static final String KEYS = """
            cols .cols value_vars          => columns across
            .fns func                      => value
            var_name key                   => names_to
            value_name value               => values_to
            columns key                    => names_from
            values value                   => values_from
            values_fill fill_value         => fill
            with_ties keep                 => ties
            y right other                  => with
            left_on right_on join_by .by   => by
            na na_values na.strings        => missing
            col_types dtype colClasses     => types
            sep delim                      => delimiter
            sheet_name                     => sheet
            partition_cols partitioning    => partition_by
            """;

    /** Each line has some keys of a pivot or of {@code complete}, and the step that does their work. */
    private static final String KEYS_AS_STEPS = """
            id_cols id_vars     => The columns that the step does not name are kept, so 'select' those first.
            values_fn aggfunc   => Give each cell one value with 'group_by' and 'summarise' first.
            names_prefix names_glue names_sep names_pattern => Change the names with 'mutate' while they are values.
            names_sort          => The columns come in the order of the rows, so 'arrange' those first, or list the 'names'.
            values_drop_na      => Follow the step with filter: value is not null.
            explicit            => Only added rows are filled. Replace other nulls with mutate: {x: "coalesce(x, 0)"}.
            """;

    private static final Pattern SELECTOR =
            Pattern.compile("(?s)(starts_with|ends_with|contains)\\([\"']?(.*?)[\"']?\\)");

    private static final String LIST_THEM = "List the columns to take, by name or by a pattern such as \"*_delay\".";

    private ForeignNames() {}

    /** A sentence with what to write for an unknown step, or else with the nearest name. */
    public static String stepHint(String wrong, Collection<String> steps) {
        return meanings(STEPS, wrong)
                .findFirst()
                .map(spelling -> "Write " + spelling + ".")
                .orElseGet(() -> NameSuggestions.hint(wrong, steps));
    }

    /** The same for an unknown key of a map. */
    public static String keyHint(String wrong, Collection<String> keys) {
        return meanings(KEYS, wrong)
                .flatMap(meant -> Stream.of(meant.split(" ", -1)))
                .filter(keys::contains)
                .findFirst()
                .map(key -> "Here it is called '" + key + "'.")
                .or(() -> meanings(KEYS_AS_STEPS, wrong).findFirst())
                .orElseGet(() -> NameSuggestions.hint(wrong, keys));
    }

    /** The same for an unknown name in a list of columns. */
    public static String columnHint(String wrong, Collection<String> columns) {
        Matcher selector = SELECTOR.matcher(wrong);
        if (selector.matches()) {
            String before = selector.group(1).equals("starts_with") ? "" : "*";
            String after = selector.group(1).equals("ends_with") ? "" : "*";
            return "Write the pattern \"" + before + selector.group(2) + after + "\".";
        }
        if (wrong.equals("everything()")) {
            return "Write the pattern \"*\".";
        }
        if (wrong.startsWith("-") || wrong.startsWith("!")) {
            return LIST_THEM + " To remove a column from the table, use the step drop: [" + wrong.substring(1) + "].";
        }
        if (wrong.matches("\\w+:\\w+|(where|matches|num_range|all_of|any_of|c)\\(.*")) {
            return LIST_THEM;
        }
        return NameSuggestions.hint(wrong, columns);
    }

    private static Stream<String> meanings(String table, String name) {
        return table.lines()
                .map(line -> line.split(" +=> ", 2))
                .filter(sides -> List.of(sides[0].split(" ", -1)).contains(name))
                .map(sides -> sides[1]);
    }
}
