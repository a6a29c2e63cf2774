package dev.millrace.insights;

import dev.millrace.duck.Chunk;
import dev.millrace.kernels.collect.Ints;
import dev.millrace.kernels.collect.Numbering;
import java.util.Arrays;
import java.util.BitSet;

/** Finds the kind of each row from the conditions that it meets. Questions are looked at once for each set of conditions. */
final class Classifier {
    private final Questionnaire questionnaire;
    private final Kinds kinds;

    /** Each numbers the sets of the conditions so far, from its number among the earlier ones and the next 32 conditions. */
    private final Numbering[] steps;

    private final Ints kindOfSet = new Ints();
    private final long[] bits = new long[Chunk.MOST_ROWS];

    Classifier(Questionnaire questionnaire, Kinds kinds) {
        this.questionnaire = questionnaire;
        this.kinds = kinds;
        this.steps = new Numbering[questionnaire.conditions() / Integer.SIZE + 1];
        Arrays.setAll(
                steps, step -> steps.length == 1 ? Numbering.below(1L << questionnaire.conditions()) : new Numbering());
    }

    /** Puts the kinds of a chunk's rows at the start of an array. The conditions are its first columns. */
    void classify(Chunk chunk, int[] into) {
        int rows = chunk.rows();
        Arrays.fill(into, 0, rows, 0);
        for (int step = 0; step < steps.length; step++) {
            for (int row = 0; row < rows; row++) {
                bits[row] = (long) into[row] << Integer.SIZE;
            }
            for (int bit = 0; bit < Integer.SIZE && step * Integer.SIZE + bit < questionnaire.conditions(); bit++) {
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

    private void number(Numbering numbering, int rows, int[] into) {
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
        for (int question = 0; question < questionnaire.questions().size(); question++) {
            boolean meetsAll = true;
            for (int condition : questionnaire.questions().get(question).conditions()) {
                meetsAll &= (met[condition / Integer.SIZE] >>> condition & 1) == 1;
            }
            matched.set(question, meetsAll);
        }
        return matched;
    }
}
