package dev.millrace.models;

import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.models.Tokens.Token;
import dev.millrace.sql.Column;
import dev.millrace.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads the part of R's formula language that Millrace has.
 *
 * <pre>
 * formula     = name "~" (item | "- 1") ("+" item | "- 1")*
 * item        = "1" | "s(" name [", k =" number] ")" | interaction ("*" interaction)*
 * interaction = variable (":" variable)*
 * variable    = name | "factor(" name ")"
 * </pre>
 */
final class FormulaParser {
    private static final int DEFAULT_KNOTS = 10;
    private static final int LEAST_KNOTS = 3;
    private static final String USE_MUTATE = "Make the column with 'mutate'.";
    private static final String SMOOTH_FORM = "Write s(x) or s(x, k = 20).";

    private final Tokens tokens;
    private final List<Column> columns;
    private final boolean allowsSmooths;
    private final Column response;
    private final List<Variable> variables = new ArrayList<>();
    private final Set<List<Integer>> terms = new LinkedHashSet<>();
    private final List<Formula.Curve> curves = new ArrayList<>();
    private boolean hasIntercept = true;

    private FormulaParser(Tokens tokens, List<Column> columns, boolean allowsSmooths) {
        this.tokens = tokens;
        this.columns = columns;
        this.allowsSmooths = allowsSmooths;
        this.response = response(tokens, columns);
    }

    static Formula parse(Text formula, List<Column> columns, boolean allowsSmooths) {
        return new FormulaParser(new Tokens(formula), columns, allowsSmooths).rightSide(formula.value());
    }

    private static Column response(Tokens tokens, List<Column> columns) {
        Token name = tokens.take();
        if (tokens.peek().text().equals("(")) {
            throw tokens.mistake(name, "the response must be a column. " + USE_MUTATE);
        }
        Column column = find(tokens, name, columns);
        if (!Variable.canBeNumber(column.type())) {
            throw tokens.mistake(
                    name, "the response must be a number or a boolean, but " + column.described() + ". " + USE_MUTATE);
        }
        tokens.expect("~", "A formula is like y ~ a + b.");
        return column;
    }

    private Formula rightSide(String text) {
        Token first = tokens.peek();
        if (!first.text().equals("-")) {
            item();
        }
        while (!tokens.peek().text().isEmpty()) {
            Token sign = tokens.take();
            switch (sign.text()) {
                case "+" -> item();
                case "-" -> {
                    tokens.expect("1", "Only the intercept can be taken away.");
                    hasIntercept = false;
                }
                default ->
                    throw tokens.mistake(
                            sign,
                            "expected '+', '*', ':' or '- 1', but found " + sign + ". For arithmetic, use 'mutate'.");
            }
        }
        if (!hasIntercept && terms.isEmpty() && curves.isEmpty()) {
            throw tokens.mistake(first, "there is nothing to fit. Add a term, or keep the intercept.");
        }
        List<List<Integer>> byDegree =
                terms.stream().sorted(Comparator.comparingInt(List::size)).toList();
        return new Formula(text.strip(), response, List.copyOf(variables), hasIntercept, byDegree, List.copyOf(curves));
    }

    private void item() {
        Token first = tokens.take();
        if (first.text().equals("1")) {
            hasIntercept = true;
        } else if (first.text().equals("0")) {
            throw tokens.mistake(first, "to leave out the intercept, write '- 1'.");
        } else if (first.text().equals("s") && tokens.skip("(")) {
            smooth(first);
        } else {
            terms.addAll(crossing(first));
        }
        checkSize(first, terms);
    }

    private void smooth(Token start) {
        if (!allowsSmooths) {
            throw tokens.mistake(start, "s() needs 'model: gam'.");
        }
        Token name = tokens.take();
        Column column = explanatory(name);
        if (!Variable.canBeNumber(column.type()) || column.type().equals(SqlType.BOOLEAN)) {
            throw tokens.mistake(name, "s() needs a number, but " + column.described() + ". " + USE_MUTATE);
        }
        int variable = indexOf(new Variable(column, false, Tokens.quote(column.name())));
        if (curves.stream().anyMatch(curve -> curve.variable() == variable)) {
            throw tokens.mistake(start, "there is already a smooth of " + name + ". Remove one.");
        }
        curves.add(new Formula.Curve(variable, tokens.skip(",") ? knots() : DEFAULT_KNOTS));
        tokens.expect(")", SMOOTH_FORM + " Between { and }, put quotes around a formula with a comma.");
        if (Set.of(":", "*").contains(tokens.peek().text())) {
            throw tokens.mistake(tokens.peek(), "a smooth cannot be part of an interaction. Use 'group_by'.");
        }
    }

    private int knots() {
        tokens.expect("k", SMOOTH_FORM);
        tokens.expect("=", SMOOTH_FORM);
        Token number = tokens.take();
        int knots = number.text().matches("[0-9]{1,9}") ? Integer.parseInt(number.text()) : 0;
        if (knots < LEAST_KNOTS || knots > Formula.MOST_COEFFICIENTS) {
            throw tokens.mistake(
                    number,
                    "k must be a whole number from " + LEAST_KNOTS + " to " + Formula.MOST_COEFFICIENTS + ", not "
                            + number + ".");
        }
        return knots;
    }

    /** {@code a * b} is {@code a + b + a:b}. */
    private Set<List<Integer>> crossing(Token first) {
        Set<List<Integer>> crossed = new LinkedHashSet<>(List.of(interaction(first)));
        while (tokens.skip("*")) {
            List<Integer> next = interaction(tokens.take());
            List<List<Integer>> products =
                    crossed.stream().map(term -> union(term, next)).toList();
            crossed.add(next);
            crossed.addAll(products);
            checkSize(first, crossed);
        }
        return crossed;
    }

    private List<Integer> interaction(Token first) {
        List<Integer> term = List.of(variable(first));
        while (tokens.skip(":")) {
            term = union(term, List.of(variable(tokens.take())));
        }
        return term;
    }

    private static List<Integer> union(List<Integer> some, List<Integer> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
    }

    private int variable(Token first) {
        boolean isCall = first.isName() && tokens.skip("(");
        if (isCall && !first.text().equals("factor")) {
            throw tokens.mistake(
                    first,
                    first.text().equals("s")
                            ? "a smooth cannot be part of an interaction. Use 'group_by'."
                            : "a formula has factor() and s(), but not " + first.text() + "(). " + USE_MUTATE);
        }
        Token name = isCall ? tokens.take() : first;
        Column column = explanatory(name);
        SqlType type = column.type();
        if (!Variable.canBeFactor(type) || (!isCall && type.equals(SqlType.DATE))) {
            throw tokens.mistake(name, column.described() + ", which is neither a number nor text. " + USE_MUTATE);
        }
        String label = Tokens.quote(column.name());
        if (isCall) {
            tokens.expect(")", "Write factor(x).");
            return indexOf(new Variable(column, true, "factor(" + label + ")"));
        }
        return indexOf(new Variable(column, type.isText() || type.equals(SqlType.BOOLEAN), label));
    }

    private Column explanatory(Token name) {
        Column column = find(tokens, name, columns);
        if (column.equals(response)) {
            throw tokens.mistake(name, name + " is the response, so it cannot also be a term.");
        }
        return column;
    }

    private static Column find(Tokens tokens, Token name, List<Column> columns) {
        if (!name.isName()) {
            throw tokens.mistake(
                    name,
                    "expected a column, but found " + name
                            + ". Name each one, as in y ~ a + b, with `backquotes` around an unusual name.");
        }
        return Column.find(columns, name.name())
                .orElseThrow(() -> tokens.mistake(
                        name,
                        "unknown column '" + name.name() + "'. " + Nearest.hint(name.name(), Column.names(columns))));
    }

    private int indexOf(Variable variable) {
        if (!variables.contains(variable)) {
            variables.add(variable);
        }
        return variables.indexOf(variable);
    }

    private void checkSize(Token at, Set<List<Integer>> some) {
        if (some.size() + curves.stream().mapToInt(curve -> curve.knots() - 1).sum() >= Formula.MOST_COEFFICIENTS) {
            throw tokens.mistake(
                    at,
                    "a model has at most " + Formula.MOST_COEFFICIENTS + " coefficients. Remove terms, or lower k.");
        }
    }
}
