package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.models.FormulaTokens.Token;
import dev.millrace.kernels.model.Offset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads the part of R's formula language that Millrace has.
 *
 * <pre>
 * formula     = name "~" (item | "- 1") ("+" item | "- 1")*
 * item        = "1" | "s(" variable ("," argument)* ")" | "offset(" offset ")" | interaction ("*" interaction)*
 * offset      = name | "log(" name ")"
 * argument    = "k =" number | "bs =" text | "by =" variable
 * interaction = variable (":" variable)*
 * variable    = name | "factor(" name ")"
 * </pre>
 */
final class FormulaParser {
    private static final String USE_MUTATE = "Make the column with 'mutate'.";
    private static final String SMOOTH_ALONE =
            "a smooth cannot be part of an interaction. Write s(x, by = g), or use 'group_by'.";
    private static final String OFFSET_ALONE = "an offset cannot be part of another term. " + USE_MUTATE;

    private final FormulaTokens tokens;
    private final List<Column> columns;
    private final boolean allowsSmooths;
    private final Column response;
    private final List<ModelVariable> variables = new ArrayList<>();
    private final Set<List<Integer>> terms = new LinkedHashSet<>();
    private final List<SmoothSpec> smooths = new ArrayList<>();
    private final Set<Offset> offsets = new LinkedHashSet<>();
    private boolean hasIntercept = true;

    private FormulaParser(FormulaTokens tokens, List<Column> columns, boolean allowsSmooths) {
        this.tokens = tokens;
        this.columns = columns;
        this.allowsSmooths = allowsSmooths;
        this.response = response(tokens, columns);
    }

    static ModelFormula parse(SourceText formula, List<Column> columns, boolean allowsSmooths) {
        return new FormulaParser(new FormulaTokens(formula), columns, allowsSmooths).rightSide(formula.value());
    }

    private static Column response(FormulaTokens tokens, List<Column> columns) {
        Token name = tokens.take();
        if (tokens.peek().text().equals("(")) {
            String remedy = name.text().equals("cbind")
                    ? "Make the proportion with 'mutate', and give the number of trials as 'weights'."
                    : USE_MUTATE;
            throw tokens.mistake(name, "the response must be a column. " + remedy);
        }
        Column column = find(tokens, name, columns);
        if (!ModelVariable.canBeNumber(column.type())) {
            throw tokens.mistake(
                    name, "the response must be a number or a boolean, but " + column.described() + ". " + USE_MUTATE);
        }
        tokens.expect("~", "A formula is like y ~ a + b.");
        return column;
    }

    private ModelFormula rightSide(String text) {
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
        if (!hasIntercept && terms.isEmpty() && smooths.isEmpty()) {
            throw tokens.mistake(first, "there is nothing to fit. Add a term, or keep the intercept.");
        }
        List<List<Integer>> byDegree =
                terms.stream().sorted(Comparator.comparingInt(List::size)).toList();
        return new ModelFormula(
                text.strip(),
                response,
                List.copyOf(variables),
                hasIntercept,
                byDegree,
                List.copyOf(smooths),
                List.copyOf(offsets));
    }

    private void item() {
        Token first = tokens.take();
        if (first.text().equals("1")) {
            hasIntercept = true;
        } else if (first.text().equals("0")) {
            throw tokens.mistake(first, "to leave out the intercept, write '- 1'.");
        } else if (first.text().equals("(") && tokens.skip("1")) {
            throw tokens.mistake(first, "for the random effect (1 | g), write s(g, bs = \"re\") with 'model: gam'.");
        } else if (first.text().equals("s") && tokens.skip("(")) {
            smooth(first);
            refuseInteraction(SMOOTH_ALONE);
        } else if (first.text().equals("offset") && tokens.skip("(")) {
            offset();
            refuseInteraction(OFFSET_ALONE);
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
        SmoothSpec smooth = SmoothArguments.read(tokens, variable(name), () -> variable(tokens.take()));
        ModelVariable variable = variables.get(smooth.variable());
        if (variable.isFactor() && smooth.basis() != SmoothSpec.Basis.RE) {
            throw tokens.mistake(
                    name,
                    "s() needs a number, but " + variable.label()
                            + " is a factor. For a random effect, add bs = \"re\".");
        }
        // A file cannot mark numbered levels as a factor, and mgcv would fit them one slope without a word.
        if (smooth.basis() == SmoothSpec.Basis.RE
                && !variable.isFactor()
                && variable.column().type().isInteger()) {
            throw tokens.mistake(
                    name,
                    "a random effect needs levels, but " + name + " is a whole number. Write factor(" + variable.label()
                            + ") in its place, or for one penalised slope, make it a double with 'mutate'.");
        }
        if (smooths.stream()
                .anyMatch(other -> other.variable() == smooth.variable() && Objects.equals(other.by(), smooth.by()))) {
            throw tokens.mistake(start, "there is already a smooth of '" + variable.label() + "'. Remove one.");
        }
        smooths.add(smooth);
    }

    private void offset() {
        Token first = tokens.take();
        boolean isLogarithm = first.text().equals("log") && tokens.skip("(");
        Token name = isLogarithm ? tokens.take() : first;
        String remedy = "offset() takes one column of numbers, or its log(). " + USE_MUTATE;
        if (tokens.peek().text().equals("(")) {
            throw tokens.mistake(name, remedy);
        }
        Column column = explanatory(name);
        if (!ModelVariable.canBeNumber(column.type())) {
            throw tokens.mistake(name, column.described() + ", but " + remedy);
        }
        tokens.expect(")", remedy);
        if (isLogarithm) {
            tokens.expect(")", remedy);
        }
        int variable = indexOf(new ModelVariable(column, false, FormulaTokens.quote(column.name())));
        offsets.add(new Offset(variable, isLogarithm));
    }

    private void refuseInteraction(String message) {
        if (Set.of(":", "*").contains(tokens.peek().text())) {
            throw tokens.mistake(tokens.peek(), message);
        }
    }

    /** {@code a * b} is {@code a + b + a:b}. */
    private Set<List<Integer>> crossing(Token first) {
        Set<List<Integer>> crossed = new LinkedHashSet<>(List.of(interaction(first)));
        while (tokens.skip("*")) {
            List<Integer> next = interaction(tokens.take());
            List<List<Integer>> products = Lists.map(crossed, term -> union(term, next));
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
                    switch (first.text()) {
                        case "s" -> SMOOTH_ALONE;
                        case "offset" -> OFFSET_ALONE;
                        case "as.factor", "C" -> "write factor(x) in place of " + first.text() + "(x).";
                        case "te", "ti", "t2" -> "a smooth has one variable. Write s(x) + s(z), or s(x, by = g).";
                        default ->
                            "a formula has factor(), offset() and s(), but not " + first.text() + "(). " + USE_MUTATE;
                    });
        }
        Token name = isCall ? tokens.take() : first;
        Column column = explanatory(name);
        SqlType type = column.type();
        if (!ModelVariable.canBeFactor(type) || (!isCall && type.equals(SqlType.DATE))) {
            throw tokens.mistake(name, column.described() + ", which is neither a number nor text. " + USE_MUTATE);
        }
        String label = FormulaTokens.quote(column.name());
        if (isCall) {
            tokens.expect(")", "Write factor(x).");
            return indexOf(new ModelVariable(column, true, "factor(" + label + ")"));
        }
        return indexOf(new ModelVariable(column, type.isText() || type.equals(SqlType.BOOLEAN), label));
    }

    private Column explanatory(Token name) {
        Column column = find(tokens, name, columns);
        if (column.equals(response)) {
            throw tokens.mistake(name, name + " is the response, so it cannot also be a term.");
        }
        return column;
    }

    private static Column find(FormulaTokens tokens, Token name, List<Column> columns) {
        if (!name.isName()) {
            throw tokens.mistake(
                    name,
                    "expected a column, but found " + name
                            + ". Name each one, as in y ~ a + b, with `backquotes` around an unusual name.");
        }
        String wanted = name.name();
        return Column.find(columns, wanted)
                .orElseThrow(() -> tokens.mistake(
                        name,
                        "unknown column '" + wanted + "'. " + NameSuggestions.hint(wanted, Column.names(columns))));
    }

    private int indexOf(ModelVariable variable) {
        if (!variables.contains(variable)) {
            variables.add(variable);
        }
        return variables.indexOf(variable);
    }

    private void checkSize(Token at, Set<List<Integer>> some) {
        int most = ModelFormula.MAX_COEFFICIENTS;
        if (some.size() + smooths.stream().mapToInt(SmoothSpec::leastWidth).sum() >= most) {
            throw tokens.mistake(at, "a model has at most " + most + " coefficients. Remove terms, or lower k.");
        }
    }
}
