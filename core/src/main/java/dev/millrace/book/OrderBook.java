package dev.millrace.book;

import dev.millrace.api.Columns;
import dev.millrace.api.EventStream;
import dev.millrace.api.Events;
import dev.millrace.api.In;
import dev.millrace.api.Lookback;
import java.io.Serializable;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays the absolute sizes of price levels, and emits the best of them after each message.
 *
 * @param snapshot the column that marks snapshots; without one, the book starts empty
 */
record OrderBook(
        String side, Amount price, Amount size, @Nullable String snapshot, int depth)
        implements EventStream<OrderBook.Book>, Serializable {
    static final class Book implements Serializable {
        final Levels bids = new Levels(true);
        final Levels asks = new Levels(false);
        boolean hasSnapshot;
        boolean isInSnapshot;
    }

    @Override
    public Lookback lookback() {
        return Lookback.ALL;
    }

    @Override
    public Book newState() {
        return new Book();
    }

    @Override
    public Handler<Book> declare(Columns columns, Events events) {
        In.OfText sides = columns.readText(side);
        LongSupplier prices = price.reader(columns, "price");
        LongSupplier sizes = size.reader(columns, "size");
        In.OfBoolean snapshots = snapshot == null ? null : columns.readBoolean(snapshot);
        Level[] bids = new Level[depth];
        Level[] asks = new Level[depth];
        for (int level = 0; level < depth; level++) {
            bids[level] = level(columns, "bid", level + 1);
            asks[level] = level(columns, "ask", level + 1);
        }
        return book -> {
            if (snapshots != null && !snapshots.isNull() && snapshots.get() && !book.isInSnapshot) {
                book.bids.clear();
                book.asks.clear();
                book.hasSnapshot = true;
                book.isInSnapshot = true;
            }
            levelsOf(book, sides).set(prices.getAsLong(), notNegative(sizes.getAsLong()));
            if (events.endsMessage()) {
                book.isInSnapshot = false;
                if (book.hasSnapshot || snapshots == null) {
                    write(book.bids, bids);
                    write(book.asks, asks);
                    events.emit();
                }
            }
        };
    }

    private record Level(LongConsumer price, LongConsumer size) {}

    private Level level(Columns columns, String prefix, int number) {
        return new Level(
                price.writer(columns, prefix + "_" + number), size.writer(columns, prefix + "_size_" + number));
    }

    private static Levels levelsOf(Book book, In.OfText sides) {
        return switch (sides.isNull() ? "" : sides.get()) {
            case "bid" -> book.bids;
            case "ask" -> book.asks;
            default -> throw new IllegalArgumentException("a side is 'bid' or 'ask'");
        };
    }

    private static long notNegative(long size) {
        if (size < 0) {
            throw new IllegalArgumentException(
                    "a size cannot be negative, as it is the whole of its level and not a change");
        }
        return size;
    }

    private static void write(Levels levels, Level[] columns) {
        for (int level = 0; level < Math.min(columns.length, levels.count()); level++) {
            columns[level].price().accept(levels.price(level));
            columns[level].size().accept(levels.size(level));
        }
    }
}
