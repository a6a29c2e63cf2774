package dev.millrace.kernels.window;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Groups the rows of one bucket by key, with a counting sort that reads them straight from their pages. The rows may have
 * been partitioned in several pieces, side by side. Those of a key stay in the order of the pieces, and then of arrival.
 */
public final class KeyGroups {
    /**
     * Some rows that were partitioned together.
     *
     * @param keys by slot, the number of each row's key within its bucket; null if every row has the last key
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Piece(KeyBuckets buckets, int @Nullable [] keys) {}

    private final List<Piece> pieces;
    private final int bucket;
    private final int[] starts;

    /**
     * The position of each row, by its number in the order of the pieces and then of arrival. Null if the two are the same.
     * Moving a column by these takes half as long as counting its rows into place again.
     */
    private final int @Nullable [] positions;

    public KeyGroups(List<Piece> pieces, int bucket, int keyCount) {
        this.pieces = pieces;
        this.bucket = bucket;
        this.starts = new int[keyCount + 1];
        int size = Math.toIntExact(
                pieces.stream().mapToLong(piece -> piece.buckets().size(bucket)).sum());
        if (pieces.stream().allMatch(piece -> piece.keys() == null)) {
            starts[keyCount] = size;
            this.positions = null;
            return;
        }
        int[] keys = new int[size];
        forEachPage((piece, from, to, row) -> {
            int[] ofPiece = pieces.get(piece).keys();
            if (ofPiece == null) {
                Arrays.fill(keys, row, row + to - from, keyCount - 1);
            } else {
                System.arraycopy(ofPiece, from, keys, row, to - from);
            }
        });
        KeyTimeOrder.sortByKey(keys, size, starts);
        this.positions = keys;
    }

    public int size() {
        return starts[starts.length - 1];
    }

    /** The order of the rows by key and time, given columns that {@link #group} has filled. It sorts the times in place. */
    public KeyTimeOrder order(long[] times, long @Nullable [] ties) {
        return KeyTimeOrder.ofGroups(starts, times, ties);
    }

    /** Fills the start of an array with a column, which each piece has by slot. */
    public void group(IntFunction<long[]> columnOfPiece, long[] into) {
        forEachPage((piece, from, to, row) -> {
            long[] column = columnOfPiece.apply(piece);
            if (positions == null) {
                System.arraycopy(column, from, into, row, to - from);
            } else {
                place(column, from, to - from, positions, row, into);
            }
        });
    }

    private static void place(long[] column, int slot, int count, int[] positions, int row, long[] into) {
        for (int i = 0; i < count; i++) {
            into[positions[row + i]] = column[slot + i];
        }
    }

    /** The positions of the rows that are in a set of slots of their piece. */
    public BitSet positionsOf(List<BitSet> slotsOfPiece) {
        BitSet found = new BitSet();
        if (!slotsOfPiece.stream().allMatch(BitSet::isEmpty)) {
            forEachPage((piece, from, to, row) -> {
                BitSet page = slotsOfPiece.get(piece).get(from, to);
                for (int i = page.nextSetBit(0); i >= 0; i = page.nextSetBit(i + 1)) {
                    found.set(position(row + i));
                }
            });
        }
        return found;
    }

    /** The slot that each row has in its piece, with the number of that piece in the upper half of the word. */
    public long[] slots() {
        long[] slots = new long[size()];
        forEachPage((piece, from, to, row) -> {
            for (int slot = from; slot < to; slot++) {
                slots[position(row + slot - from)] = (long) piece << Integer.SIZE | slot;
            }
        });
        return slots;
    }

    private int position(int row) {
        return positions == null ? row : positions[row];
    }

    /** Takes the slots [from, to) of a piece, which hold the rows from a number on. */
    private interface PageAction {
        void accept(int piece, int from, int to, int row);
    }

    private void forEachPage(PageAction action) {
        for (int piece = 0, row = 0; piece < pieces.size(); piece++) {
            KeyBuckets buckets = pieces.get(piece).buckets();
            for (int page = 0; page < buckets.pageCount(bucket); page++) {
                int from = buckets.firstSlot(bucket, page);
                int rows = buckets.rows(bucket, page);
                action.accept(piece, from, from + rows, row);
                row += rows;
            }
        }
    }
}
