package dev.millrace.internal.expr;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Parses the user's expressions and binds them to columns. Errors are reported at the expression's location in the
 * pipeline.
 */
public final class ExpressionBinder {
    private static final Pattern STATISTICS = Pattern.compile("avg|mean|stddev.*|var_.*|variance|corr|covar_.*");

    private final DuckDb database;
    private final Diagnostics mistakes;
    private final SqlParser parser;
    private final DplyrFunctions dplyr;
    private final TimestampRewriter timestamps;
    private final LocalTimeRewriter localTimes;
    private final ShapeChecks shapes;

    public ExpressionBinder(DuckDb database, TimeSql times, Diagnostics mistakes) {
        this.database = database;
        this.mistakes = mistakes;
        this.parser = new SqlParser(database);
        this.dplyr = new DplyrFunctions(parser);
        this.timestamps = new TimestampRewriter(parser, times);
        this.localTimes = new LocalTimeRewriter(parser, times);
        this.shapes = new ShapeChecks(parser);
    }

    /** Parses a deterministic expression, expands dplyr's functions and the macros that hide an aggregate, and checks new shapes. */
    public Expression parse(SourceText source) {
        Expression expression = parser.parse(source);
        expression.nodes().forEachOrdered(node -> DeterminismCheck.check(node, source));
        expression.nodes().forEach(node -> checkLambda(node, source));
        return expression
                .rewrite(node -> expandAggregateMacros(dplyr.rewrite(node, source)))
                .rewrite(node -> shapes.add(node, source));
    }

    /** Refuses a lambda written with an arrow, which DuckDB reserves for JSON, and shows how to write it. */
    private void checkLambda(Expression call, SourceText source) {
        if (!FunctionCatalogue.TAKE_LAMBDAS.contains(call.function())
                || call.arguments().size() < 2) {
            return;
        }
        Expression lambda = call.arguments().get(1);
        if (lambda.property("syntax_type").equals("SINGLE_ARROW")) {
            Expression body = lambda.children().get(1);
            String printed = sql(body);
            boolean isBracketed =
                    body.property("is_operator").equals("true") || body.kind().matches("COMPARISON|CONJUNCTION");
            throw source.mistake("a lambda is not written with an arrow. Write lambda "
                    + String.join(", ", lambda.children().get(0).columns()) + ": "
                    + (isBracketed ? printed.replaceFirst("(?s)^\\((.*)\\)$", "$1") : printed)
                    + ", and put the whole expression in quotes, as YAML needs for a colon.");
        }
    }

    /** The tree of SQL that Millrace wrote, such as that of a bound expression. */
    public Expression reparse(String sql) {
        return parser.parse(sql);
    }

    public String sql(Expression expression) {
        return parser.print(expression);
    }

    /** Binds an expression with a value for each row, or one call of an aggregate or window function on such values. */
    public TypedExpression bind(Expression expression, SourceText source, List<Column> columns) {
        if (expression.nodes().anyMatch(Expression::isPrevious)) {
            throw source.mistake("previous() belongs in the 'value' of a feature or a label that has 'from'."
                    + " To pick events by it, use FILTER there, as in count(*) FILTER (WHERE x > previous(x))."
                    + " Among the rows of a table, use lag(x) in 'mutate'.");
        }
        List<Column> reads = resolve(expression, source, columns);
        if (expression.bareColumn().isPresent()) {
            return new TypedExpression(source, reads.get(0).sql(), reads.get(0).type(), reads, List.of());
        }
        Expression numeric = withBooleansAsNumbers(expression, reads);
        Expression typed = reads.stream().anyMatch(column -> column.type().equals(SqlType.NULL))
                ? withEmptyColumnsTyped(numeric, reads)
                : numeric;
        Expression resolved = localTimes.mayApply(typed, reads)
                ? localTimes.adapt(typed, source, part -> tryType(part, reads).orElse(SqlType.NULL))
                : typed;
        boolean casts = typed.nodes().anyMatch(node -> node.kind().equals("CAST"));
        List<SqlType> read = Lists.map(reads, column -> column.type().withoutLists());
        boolean adapts = read.contains(SqlType.INSTANT_NANOS) || (casts && read.contains(SqlType.INSTANT));
        Expression adapted = adapts ? timestamps.adapt(resolved, source, part -> tryType(part, reads)) : resolved;
        try {
            String sql = sql(adapted);
            List<String> scalars = adapted.spansRows() ? Lists.map(adapted.children(), this::sql) : List.of(sql);
            SqlType type = type(sql, reads);
            if (type.holdsShapes()) {
                shapes.refuseUnchecked(adapted, source, part -> tryType(part, reads));
            }
            return new TypedExpression(source, sql, type, reads, scalars);
        } catch (QueryException refused) {
            String types = Lists.join(Lists.filter(reads, column -> !column.isReserved()), ", ", Column::described);
            throw source.mistake("'" + source + "' cannot be computed: " + refused.getMessage()
                    + (refused.getMessage().endsWith("?") ? "" : types.isEmpty() ? "." : ". Here " + types + ".")
                    + ForeignSyntax.hints(source));
        }
    }

    /** Binds an expression that must be true or false. */
    public TypedExpression bindCondition(Expression expression, SourceText source, List<Column> columns) {
        TypedExpression condition = bind(expression, source, columns);
        if (!condition.type().equals(SqlType.BOOLEAN) && !condition.type().equals(SqlType.NULL)) {
            throw source.mistake("'" + source + "' is " + condition.type()
                    + ", but a condition must be true or false. Compare it with something.");
        }
        return condition;
    }

    /** The value, as text, of an expression that reads no column and is a non-null value of some type. */
    public Optional<String> constant(Expression expression, SqlType type) {
        try {
            List<TextRow> rows = database.rows("SELECT " + type.cast(sql(expression)) + "::VARCHAR");
            return Optional.ofNullable(rows.get(0).cells().get(0));
        } catch (QueryException refused) {
            return Optional.empty();
        }
    }

    /** The one way in which a type writes a value. It is empty if the type has no such value, or would round the number. */
    public Optional<String> canonical(SourceText value, SqlType type) {
        if (type.equals(SqlType.TEXT) || type.equals(SqlType.NULL)) {
            return Optional.of(value.value());
        }
        return constant(parse(value.with(Sql.text(value.value()))), type)
                .filter(cast -> !type.isNumber() || type.isReal() || areEqualNumbers(cast, value.value()))
                .map(cast -> type.isReal() && cast.equals("-0.0") ? "0.0" : cast);
    }

    private static boolean areEqualNumbers(String one, String other) {
        try {
            return new BigDecimal(one).compareTo(new BigDecimal(other)) == 0;
        } catch (NumberFormatException notPlain) {
            return false;
        }
    }

    /** The columns that an expression uses. Every unknown one is reported. */
    public List<Column> resolve(Expression expression, SourceText source, List<Column> columns) {
        return Lists.distinct(mistakes.requireEach(
                expression.columns(),
                name -> Column.find(columns, name).orElseThrow(() -> unknown(name, source, columns))));
    }

    /** Refuses SQL's keywords for the clock, which look like names. */
    public static void checkNotKeyword(String name, SourceText source) {
        if (DeterminismCheck.isKeyword(name)) {
            throw source.mistake(DeterminismCheck.impurityMessage(name));
        }
    }

    private static MillraceException unknown(String name, SourceText source, List<Column> columns) {
        checkNotKeyword(name, source);
        List<String> names = Column.names(Lists.filter(columns, column -> !column.isReserved()));
        String quotes = source.value().contains('"' + name + '"') ? " Text needs single quotes." : "";
        String hint = ForeignSyntax.ofName(name).orElseGet(() -> NameSuggestions.hint(name, names));
        return source.mistake("unknown column '" + name + "'. " + hint + quotes);
    }

    /** DuckDB sums booleans, but does not average them, as R, pandas and features do. */
    private Expression withBooleansAsNumbers(Expression call, List<Column> reads) {
        if (!STATISTICS.matcher(call.function()).matches()) {
            return call;
        }
        return call.mapArguments(argument -> {
            Optional<SqlType> type = argument.bareColumn().isPresent()
                    ? Column.find(reads, argument.bareColumn().get()).map(Column::type)
                    : tryType(argument, reads);
            return type.equals(Optional.of(SqlType.BOOLEAN))
                    ? parser.parse(SqlType.INTEGER.cast(sql(argument)))
                    : argument;
        });
    }

    /** A column with no values has no type. Where that leaves DuckDB a choice of functions, any type that works will do. */
    private Expression withEmptyColumnsTyped(Expression expression, List<Column> reads) {
        Predicate<Expression> isEmpty = node -> node.bareColumn()
                .flatMap(name -> Column.find(reads, name))
                .filter(column -> column.type().equals(SqlType.NULL))
                .isPresent();
        return expression.rewrite(node -> {
            if (node.children().stream().noneMatch(isEmpty)
                    || tryType(node, reads).isPresent()) {
                return node;
            }
            for (SqlType type : List.of(SqlType.INSTANT, SqlType.DOUBLE, SqlType.TEXT)) {
                Expression typed =
                        node.mapChildren(child -> isEmpty.test(child) ? parser.parse(type.cast(sql(child))) : child);
                if (tryType(typed, reads).isPresent()) {
                    return typed;
                }
            }
            return node;
        });
    }

    private SqlType type(String sql, List<Column> reads) {
        List<Column> input = reads.isEmpty() ? List.of(new Column(Sql.RESERVED + "none", SqlType.NULL)) : reads;
        String query = Query.noRows(input).select(sql).sql();
        return new SqlType(database.answer("DESCRIBE " + query).text(1));
    }

    /** The type of an expression as it stands, if DuckDB accepts it. */
    public Optional<SqlType> tryType(Expression part, List<Column> reads) {
        try {
            return Optional.of(type(sql(part), reads));
        } catch (QueryException refused) {
            return Optional.empty();
        }
    }

    private Expression expandAggregateMacros(Expression call) {
        boolean hasClauses = call.isWindow() || call.isDistinct() || call.isOrdered();
        if (hasClauses || call.filter().isPresent() || !FunctionCatalogue.AGGREGATE_MACROS.contains(call.function())) {
            return call;
        }
        String macros = "SELECT array_to_string(parameters, ' '), macro_definition FROM duckdb_functions()";
        TextRow macro = database.rows(macros + " WHERE function_name = " + Sql.text(call.function()))
                .get(0);
        List<String> parameters = List.of(macro.text(0).split(" ", -1));
        if (parameters.size() != call.arguments().size()) {
            return call;
        }
        return parser.parse(macro.text(1))
                .rewrite(this::expandAggregateMacros)
                .rewrite(node -> node.bareColumn()
                        .filter(parameters::contains)
                        .map(name -> call.arguments().get(parameters.indexOf(name)))
                        .orElse(node));
    }
}
