package dev.millrace.internal.expr;

import dev.millrace.internal.base.error.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says how to write what R or pandas spells otherwise. It is asked only about an expression that has been refused, so
 * it never changes what one means.
 */
public final class ForeignSyntax {
    /** Each line has the names of some functions, and the SQL for them. */
    private static final String FUNCTIONS = """
            is.na isna isnull                    => x is null
            notna notnull                        => x is not null
            is.nan                               => isnan(x)
            is.finite                            => isfinite(x)
            isin                                 => x in (1, 2)
            c                                    => (1, 2) after 'in', or [1, 2] for a list
            fillna replace_na                    => coalesce(x, 0)
            na_if                                => nullif(x, 0)
            ifelse where                         => if_else(condition, yes, no)
            case_when case_match recode cut      => case when x < 1 then 'a' else 'b' end
            between                              => x between 1 and 2
            desc                                 => x desc
            as.numeric as.double to_numeric      => x::double
            as.integer                           => trunc(x)::bigint
            as.character as.factor factor        => x::text
            as.Date ymd to_datetime              => x::date, or x::timestamptz
            astype                               => x::double, or another type
            nunique                              => n_distinct(x)
            std                                  => sd(x)
            size nrow                            => n()
            prod                                 => product(x)
            cov                                  => covar_samp(x, y)
            cor                                  => corr(x, y)
            any                                  => bool_or(x)
            all                                  => bool_and(x)
            weighted.mean                        => weighted_avg(x, w)
            idxmax which.max                     => arg_max(y, x)
            idxmin which.min                     => arg_min(y, x)
            pmin                                 => least(x, y)
            pmax                                 => greatest(x, y)
            clip                                 => least(greatest(x, low), high)
            shift                                => lag(x), or lead(x)
            diff                                 => x - lag(x)
            pct_change                           => x / lag(x) - 1
            cumcount                             => row_number() - 1
            cummax                               => max(x) over (rows unbounded preceding)
            cummin                               => min(x) over (rows unbounded preceding)
            cummean                              => avg(x) over (rows unbounded preceding)
            cumprod                              => product(x) over (rows unbounded preceding)
            rolling rollmean                     => avg(x) over (rows 6 preceding)
            ffill                                => last_value(x ignore nulls) over (rows unbounded preceding)
            min_rank rank                        => rank() over (order by x)
            dense_rank                           => dense_rank() over (order by x)
            percent_rank                         => percent_rank() over (order by x)
            cume_dist                            => cume_dist() over (order by x)
            ntile qcut                           => ntile(4) over (order by x)
            paste                                => concat_ws(' ', x, y)
            paste0 str_c                         => concat(x, y)
            nchar str_length                     => length(x)
            toupper str_to_upper                 => upper(x)
            tolower str_to_lower                 => lower(x)
            trimws str_trim strip                => trim(x)
            grepl str_detect                     => regexp_matches(x, 'pattern')
            gsub str_replace_all                 => regexp_replace(x, 'pattern', 'new', 'g')
            str_sub                              => substring(x, start, length)
            startswith                           => starts_with(x, 'a')
            endswith                             => ends_with(x, 'a')
            yday                                 => dayofyear(x)
            floor_date                           => date_trunc('month', x)
            across                               => "mean_*": {across: [a, b], value: mean(it)} in 'mutate' or 'summarise'
            """;

    /** The same for operators, each as a regular expression. */
    private static final String OPERATORS = """
            %in%                => x in (1, 2)
            %%                  => x % y, which has the sign of x, or (x % y + y) % y
            %/%                 => floor(x / y)
            %>% \\|>            => each step as an item of 'steps'
            (?<![\\w)])\\.x\\b   => it
            &&?                 => and
            (?<!\\|)\\|(?![|>]) => or
            \\|\\|(?=[^|]*[<>=]) => or, as in SQL || joins text
            !(?![=~]) ^\\s*~    => not
            """;

    private static final String NA_RM = "Aggregates always leave out nulls, so remove na.rm or skipna.";
    private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"");
    private static final Pattern OVER = Pattern.compile("(?i)\\bover\\b");

    private ForeignSyntax() {}

    /** A sentence for each foreign spelling in an expression, each after a space. It is empty if there is none. */
    public static String hints(SourceText expression) {
        String text = QUOTED.matcher(expression.value()).replaceAll("''");
        StringBuilder hints = new StringBuilder();
        for (String line : FUNCTIONS.lines().toList()) {
            // With OVER, the ranks are SQL's own.
            if (!line.contains("over (order by") || !OVER.matcher(text).find()) {
                hints.append(hint(line, text, name -> "(?<![\\w])" + Pattern.quote(name) + "(?=\\()", "()"));
            }
        }
        OPERATORS.lines().forEach(line -> hints.append(hint(line, text, operator -> operator, "")));
        return hints + (text.matches("(?s).*\\b(na\\.rm|skipna)\\b.*") ? " " + NA_RM : "");
    }

    private static String hint(String line, String text, UnaryOperator<String> regex, String suffix) {
        List<String> sides = List.of(line.split(" +=> ", 2));
        return Stream.of(sides.get(0).split(" ", -1))
                .flatMap(name -> Pattern.compile(regex.apply(name))
                        .matcher(text)
                        .results()
                        .limit(1))
                .findFirst()
                .map(found -> " For " + found.group().strip() + suffix + ", write " + sides.get(1) + ".")
                .orElse("");
    }

    /** The remedy for a word of R or pandas that SQL has taken for a column. */
    static Optional<String> ofName(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "NA", "NA_real_", "NA_integer_", "NA_character_", "None" ->
                        "A missing value is null, and the test for one is x is null.";
                    case "NaN", "Inf" -> "Write '" + name + "'::double.";
                    case "na", "skipna" -> NA_RM;
                    case "np", "pd", "df" -> "Expressions are SQL: name columns and functions with no '" + name + "'.";
                    case "it" -> "'it' stands for a column only in {across: COLUMNS, value: EXPR}.";
                    default -> null;
                });
    }
}
