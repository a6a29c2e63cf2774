package dev.millrace.internal.aggregate;

import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.GroupOrigin;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.PairStatistic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The statistics of a pair as DuckDB computes them for a group, from its rows or from partial results. Each component is SQL
 * over aggregates.
 *
 * @param products the sum of the products of the two deviations from the means
 */
record CovarianceSql(String count, Side y, Side x, String products) {
    /**
     * @param mean the mean's distance from the origin
     * @param squares the sum of squared deviations from the mean
     */
    private record Side(GroupOrigin origin, String mean, String squares) {
        String divisor() {
            return "nullif(" + squares + ", 0)";
        }

        String wholeMean() {
            return "(" + origin.least() + "::DOUBLE + " + mean + ")";
        }

        /** The columns that hold these for each part. The means are then measured from the least of the parts' origins. */
        Side stored(String name, Partials partials) {
            SqlType type = origin.type();
            GroupOrigin common = new GroupOrigin(partials.add(name + "_origin", type, origin.least()), type);
            return new Side(
                    common,
                    "(" + common.distance() + " + " + partials.add(name + "_mean", SqlType.DOUBLE, mean) + ")",
                    partials.add(name + "_squares", SqlType.DOUBLE, squares));
        }
    }

    private record Partials(String prefix, Map<Column, String> aggregates) {
        /** Stores an aggregate for each part, and gives SQL for its column. */
        String add(String name, SqlType type, String aggregate) {
            Column column = new Column(prefix + "_" + name, type);
            aggregates.put(column, aggregate);
            return column.sql();
        }
    }

    static CovarianceSql ofRows(AggregateCall call) {
        GroupOrigin y = origin(call.oneWordNumber(0), call.oneWordNumber(1));
        GroupOrigin x = origin(call.oneWordNumber(1), call.oneWordNumber(0));
        String pair = "(" + y.distance() + ", " + x.distance() + ")";
        return new CovarianceSql(
                "regr_count" + pair + "::DOUBLE",
                new Side(y, "favg(" + y.distance() + ")", "regr_syy" + pair),
                new Side(x, "favg(" + x.distance() + ")", "regr_sxx" + pair),
                "regr_sxy" + pair);
    }

    private static GroupOrigin origin(AggregateInput own, AggregateInput other) {
        String paired =
                "CASE WHEN (" + other.sql() + ") IS NOT NULL THEN " + own.type().cast(own.sql()) + " END";
        return new GroupOrigin(paired, own.type());
    }

    List<GroupOrigin> origins() {
        return List.of(y.origin, x.origin);
    }

    /** @param prefix that of the columns in which these aggregates are stored for each part */
    Aggregation.Split split(String prefix, PairStatistic statistic) {
        Partials partials = new Partials(prefix, new LinkedHashMap<>());
        CovarianceSql parts = new CovarianceSql(
                partials.add("count", SqlType.DOUBLE, count),
                y.stored("y", partials),
                x.stored("x", partials),
                partials.add("products", SqlType.DOUBLE, products));
        return new Aggregation.Split(
                partials.aggregates, parts.origins(), parts.merged().result(statistic));
    }

    /** The aggregates that merge these, which are columns of partial results. */
    private CovarianceSql merged() {
        return new CovarianceSql("sum(" + count + ")", merged(y), merged(x), mergedProducts(products, y, x));
    }

    private Side merged(Side side) {
        return new Side(side.origin, mergedMean(side), mergedProducts(side.squares, side, side));
    }

    private String mergedMean(Side side) {
        return "(fsum(" + count + " * " + side.mean + ") / sum(" + count + "))";
    }

    /** The products within the parts, plus those of the parts' means about the whole's. */
    private String mergedProducts(String within, Side one, Side other) {
        String parts = "list([" + count + ", " + one.mean + ", " + other.mean + "])";
        String between = "part[1] * (part[2] - " + mergedMean(one) + ") * (part[3] - " + mergedMean(other) + ")";
        return "(sum(" + within + ") + list_sum(list_transform(" + parts + ", lambda part: " + between + ")))";
    }

    String result(PairStatistic statistic) {
        // Adding 0 turns a negative zero into a plain one.
        String xy = "(" + products + " + 0)";
        String slope = xy + " / " + x.divisor();
        return switch (statistic) {
            case CORR -> xy + " / sqrt(" + x.divisor() + " * " + y.divisor() + ")";
            case COVAR_SAMP -> xy + " / nullif(" + count + " - 1, 0)";
            case COVAR_POP -> xy + " / " + count;
            case REGR_SLOPE -> slope;
            case REGR_INTERCEPT -> y.wholeMean() + " - nullif(" + slope + ", 'NaN'::DOUBLE) * " + x.wholeMean();
        };
    }
}
