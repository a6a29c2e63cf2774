package dev.millrace.internal.step.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaParserTest {
    private static final List<Column> COLUMNS = List.of(
            new Column("y", SqlType.DOUBLE),
            new Column("delay", SqlType.BIGINT),
            new Column("s", SqlType.DOUBLE),
            new Column("town", SqlType.TEXT),
            new Column("day", SqlType.DATE));

    private static ModelFormula parse(String formula, List<Column> columns, boolean allowsSmooths) {
        return FormulaParser.parse(new SourceText(formula, new SourceLocation("p.yaml", 4, 9)), columns, allowsSmooths);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            y ~ dealy                     |  5 | unknown column 'dealy'. Did you mean 'delay'?
            y delay                       |  3 | expected '~', but found 'delay'
            ~ delay                       |  1 | expected a column, but found '~'
            y ~ delay +                   | 12 | expected a column, but found the end
            y ~ .                         |  5 | expected a column, but found '.'
            y ~ (delay + s)               |  5 | expected a column, but found '('
            y ~ delay^2                   | 10 | but found '^'
            y ~ delay - s                 | 13 | Only the intercept can be taken away
            y ~ 0 + delay                 |  5 | write '- 1'
            y ~ -1                        |  5 | there is nothing to fit
            log(y) ~ delay                |  1 | the response must be a column
            town ~ delay                  |  1 | but 'town' is text
            y ~ log(delay)                |  5 | but not log(). Make the column with 'mutate'
            y ~ as.factor(delay)          |  5 | write factor(x)
            y ~ te(delay, s)              |  5 | a smooth has one variable
            "y ~ (1 | town)"              |  5 | write s(g, bs =
            cbind(y, s) ~ delay           |  1 | the number of trials as 'weights'
            y ~ delay + y                 | 13 | 'y' is the response
            y ~ day                       |  5 | 'day' is date
            y ~ factor(day, s)            | 15 | Write factor(x)
            y ~ s(town)                   |  7 | s() needs a number
            y ~ s(delay, s)               | 14 | A smooth has one variable
            y ~ s(delay, k = 2)           | 18 | k must be a whole number from 3 to 400, not '2'
            y ~ s(delay, k = 4.5)         | 18 | not '4.5'
            y ~ s(delay, k = 5, bs = 1)   | 26 | bs must be
            y ~ s(delay, m = 1)           | 14 | expected 'k', 'bs' or 'by', but found 'm'
            y ~ s(delay, k = 5, k = 6)    | 21 | 'k' is given twice
            y ~ s(s, k = 3, bs = 'cc')    | 14 | from 4 to 400
            y ~ s(town, bs = 're', k = 5) | 28 | and no k
            y ~ s(delay, bs = 're')       |  7 | Write factor(delay)
            y ~ s(delay, by = y)          | 19 | 'y' is the response
            y ~ s(s, by = s) + s(s, by=s) | 20 | there is already a smooth of 's'
            y ~ offset(sqrt(delay))       | 12 | or its log()
            y ~ offset(log(delay, 2))     | 21 | or its log()
            y ~ offset(delay / 2)         | 18 | offset() takes one column of numbers
            y ~ offset(town)              | 12 | 'town' is text
            y ~ offset(s):delay           | 14 | an offset cannot be part of another term
            y ~ delay * offset(s)         | 13 | an offset cannot be part of another term
            y ~ s(delay) + s(delay)       | 16 | there is already a smooth of 'delay'
            y ~ s(delay):town             | 13 | a smooth cannot be part of an interaction
            y ~ town * s(delay)           | 12 | a smooth cannot be part of an interaction
            y ~ s(delay, k = 400) + s     | 25 | at most 400 coefficients
            """)
    void aMistakeIsReportedWithItsPlace(String formula, int column, String message) {
        assertThatThrownBy(() -> parse(formula, COLUMNS, true))
                .hasMessageStartingWith("p.yaml:4:9: at line 1, column " + column + " of the formula: ")
                .hasMessageContaining(message);
    }

    @Test
    void aPlaceCountsTheLinesOfTheFormula() {
        assertThatThrownBy(() -> parse("y ~ delay\n  + s(s)", COLUMNS, false))
                .hasMessage("p.yaml:4:9: at line 2, column 5 of the formula: s() needs 'model: gam'.");
    }

    @Test
    void aTermCountsOnceHoweverItIsWritten() {
        ModelFormula formula = parse("Y ~ s:DELAY + `delay` * s + s:s", COLUMNS, false);
        assertThat(formula.variables()).extracting(ModelVariable::label).containsExactly("s", "delay");
        assertThat(formula.terms()).containsExactly(List.of(1), List.of(0), List.of(0, 1));
    }

    @Test
    void aCrossingThatWouldExplodeIsRefused() {
        List<Column> columns = IntStream.range(0, 60)
                .mapToObj(i -> new Column("x" + i, SqlType.DOUBLE))
                .toList();
        String formula = Column.names(columns).stream().skip(1).collect(Collectors.joining(" * ", "x0 ~ ", ""));
        assertThatThrownBy(() -> parse(formula, columns, false)).hasMessageContaining("at most 400 coefficients");
    }
}
