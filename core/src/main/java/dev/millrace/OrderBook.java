package dev.millrace;

/** The columns that hold updates of price levels, and how much of the book to give after each message. */
public final class OrderBook {
    final StepOptions settings;

    private OrderBook(StepOptions settings) {
        this.settings = settings;
    }

    /** The side is {@code bid} or {@code ask}. A size is absolute, and 0 deletes its level. */
    public static OrderBook of(String side, String price, String size) {
        return new OrderBook(
                StepOptions.empty().with("side", side).with("price", price).with("size", size));
    }

    /** The column that is true in a message that replaces the book. */
    public OrderBook snapshot(String column) {
        return new OrderBook(settings.with("snapshot", column));
    }

    /** The levels of each side, in place of 1. */
    public OrderBook depth(int levels) {
        return new OrderBook(settings.with("depth", levels));
    }
}
