package dev.millrace.internal.step.insights;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.kernels.collect.IntList;
import dev.millrace.kernels.collect.LongDictionary;
import java.util.Arrays;
import java.util.BitSet;

/** Finds the kind of each row from the conditions that it meets. Questions are looked at once for each set of conditions. */
final class RowClassifier {
    private final QuestionProgram program;
    private final QuestionSets kinds;

    /** Each numbers the sets of the conditions so far, from its number among the earlier ones and the next 32 conditions. */
    private final LongDictionary[] steps;

    private final IntList kindOfSet = new IntList();
    private final long[] bits = new long[DataChunk.MAX_ROWS];

    RowClassifier(QuestionProgram program, QuestionSets kinds) {
        this.program = program;
        this.kinds = kinds;
        this.steps = new LongDictionary[program.conditions() / Integer.SIZE + 1];
        Arrays.setAll(
                steps,
                step -> steps.length == 1 ? LongDictionary.below(1L << program.conditions()) : new LongDictionary());
    }

    /** Puts the kinds of a chunk's rows at the start of an array. The conditions are its first columns. */
    void classify(DataChunk chunk, int[] into) {
        int rows = chunk.rows();
        Arrays.fill(into, 0, rows, 0);
        for (int step = 0; step < steps.length; step++) {
            for (int row = 0; row < rows; row++) {
                bits[row] = (long) into[row] << Integer.SIZE;
            }
            for (int bit = 0; bit < Integer.SIZE && step * Integer.SIZE + bit < program.conditions(); bit++) {
                chunk.markTrue(step * Integer.SIZE + bit, bits, bit);
            }
            number(steps[step], rows, into);
        }
        while (kindOfSet.size < steps[steps.length - 1].size()) {
            kindOfSet.add(kinds.of(matchedBy(kindOfSet.size)));
        }
        for (int row = 0; row < rows; row++) {
            into[row] = kindOfSet.items[into[row]];
        }
    }

    private void number(LongDictionary numbering, int rows, int[] into) {
        for (int row = 0; row < rows; row++) {
            into[row] = numbering.of(bits[row]);
        }
    }

    private BitSet matchedBy(int set) {
        int[] met = new int[steps.length];
        for (int step = steps.length - 1, number = set; step >= 0; step--) {
            met[step] = (int) steps[step].value(number);
            number = (int) (steps[step].value(number) >>> Integer.SIZE);
        }
        BitSet matched = new BitSet();
        for (int question = 0; question < program.questions().size(); question++) {
            boolean meetsAll = true;
            for (int condition : program.questions().get(question).conditions()) {
                meetsAll &= (met[condition / Integer.SIZE] >>> condition & 1) == 1;
            }
            matched.set(question, meetsAll);
        }
        return matched;
    }
}
