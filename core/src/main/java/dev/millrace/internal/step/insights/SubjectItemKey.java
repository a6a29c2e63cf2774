package dev.millrace.internal.step.insights;

/** Packs a subject and a {@link QuestionSets kind of row} into one long. The rows that share that key are an item. */
final class SubjectItemKey {
    private SubjectItemKey() {}

    static long of(int subject, int kind) {
        return (long) subject << Integer.SIZE | Integer.toUnsignedLong(kind);
    }

    static int subject(long item) {
        return (int) (item >> Integer.SIZE);
    }

    static int kind(long item) {
        return (int) item;
    }

    /** Returns the kinds of some items, and leaves in their place their subjects, counted from one of them. */
    static int[] takeKinds(long[] items, int firstSubject) {
        int[] kinds = new int[items.length];
        for (int item = 0; item < items.length; item++) {
            kinds[item] = kind(items[item]);
            items[item] = (long) subject(items[item]) - firstSubject;
        }
        return kinds;
    }
}
