package dev.millrace.kernels.privacy;

import dev.millrace.kernels.collect.IntList;

/** Counts, for each pair of questions, the rounds in which both gave the same origin and nearly the same factor. */
final class EqualRatioCounter {
    interface Match {
        void of(int one, int other, int rounds);
    }

    /** Factors are hashed by their first 24 bits of fraction, far coarser than the tolerance. */
    private static final int DROPPED_BITS = 28;

    private final int questions;
    private final double tolerance;

    /** A hash table whose slots belong to the round in {@code rounds}, each with a chain of entries. */
    private final long[] rounds;

    private final int[] heads;

    /** A question has two entries, as its factor may lie at the edge of two buckets. */
    private final int[] next;

    private final int[] origins;
    private final double[] factors;
    private final int[] counts;
    private final IntList counted = new IntList();
    private long round;

    EqualRatioCounter(int questions, double tolerance) {
        this.questions = questions;
        this.tolerance = tolerance;
        this.rounds = new long[8 * Integer.highestOneBit(Math.max(1, questions))];
        this.heads = new int[rounds.length];
        this.next = new int[2 * questions];
        this.origins = new int[questions];
        this.factors = new double[questions];
        this.counts = new int[Math.multiplyExact(questions, questions)];
    }

    void startRound() {
        round++;
    }

    /** Each question may be added once in a round, in ascending order. */
    void add(int question, int origin, double factor) {
        origins[question] = origin;
        factors[question] = factor;
        int low = slot(origin, factor * (1 - tolerance));
        int high = slot(origin, factor * (1 + tolerance));
        enter(2 * question, low);
        if (high != low) {
            enter(2 * question + 1, high);
        }
    }

    /** Hands over the pairs that have matched, and forgets them. */
    void forEachMatch(Match match) {
        for (int i = 0; i < counted.size; i++) {
            int pair = counted.items[i];
            match.of(pair / questions, pair % questions, counts[pair]);
            counts[pair] = 0;
        }
        counted.size = 0;
    }

    private void enter(int entry, int slot) {
        int question = entry / 2;
        next[entry] = rounds[slot] == round ? heads[slot] : -1;
        rounds[slot] = round;
        heads[slot] = entry;
        for (int earlier = next[entry]; earlier >= 0; earlier = next[earlier]) {
            int other = earlier / 2;
            if (origins[other] == origins[question]
                    && Math.abs(factors[other] - factors[question]) <= tolerance * Math.abs(factors[question])
                    && counts[other * questions + question]++ == 0) {
                counted.add(other * questions + question);
            }
        }
    }

    /** Buckets are centred on round numbers, so that a factor such as 1 lies in just one. */
    private int slot(int origin, double factor) {
        long bucket = (Double.doubleToRawLongBits(factor) + (1L << (DROPPED_BITS - 1))) >> DROPPED_BITS;
        return (int) (((bucket * 31 + origin) * 0x9E3779B97F4A7C15L) >>> 32) & (rounds.length - 1);
    }
}
