package dev.millrace.insights;

/** A subject's rows of one {@link Kinds kind}, named by one word. */
final class Item {
    private Item() {}

    static long of(int subject, int kind) {
        return (long) subject << Integer.SIZE | Integer.toUnsignedLong(kind);
    }

    static int subject(long item) {
        return (int) (item >> Integer.SIZE);
    }

    static int kind(long item) {
        return (int) item;
    }
}
