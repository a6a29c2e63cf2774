package dev.millrace.internal.source.shapefile;

import dev.millrace.internal.source.shapes.LayerSource;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A .shx file, which says where each record of a .shp file starts. An editor leaves a gap where a shape has shrunk, and moves one
 * that has grown to the end.
 */
final class ShxIndex {
    private static final int ENTRY_BYTES = 8;

    private final long[] offsets;

    ShxIndex(ByteBuffer index, LayerSource origin) {
        long length = index.limit() < ShpReader.HEADER_BYTES || index.getInt(0) != ShpReader.FILE_CODE
                ? 0
                : ShpReader.bytesAt(index, 24);
        if (length < ShpReader.HEADER_BYTES || length > index.limit()) {
            throw origin.damaged("the .shx file is not a whole index");
        }
        offsets = IntStream.range(0, (int) (length - ShpReader.HEADER_BYTES) / ENTRY_BYTES)
                .mapToLong(record -> ShpReader.bytesAt(index, ShpReader.HEADER_BYTES + record * ENTRY_BYTES))
                .toArray();
        long[] sorted = offsets.clone();
        Arrays.sort(sorted);
        if (IntStream.range(1, sorted.length).anyMatch(i -> sorted[i] == sorted[i - 1])) {
            throw origin.damaged("the .shx file gives two records one place");
        }
    }

    int count() {
        return offsets.length;
    }

    /** The offset in bytes of a record, counted from 0. */
    long offset(int record) {
        return offsets[record];
    }

    /** The offsets, in rising order, of the records that lie beyond a later one. The others can be read in one pass. */
    long[] moved() {
        LongStream.Builder moved = LongStream.builder();
        long minLaterOffset = Long.MAX_VALUE;
        for (int record = offsets.length - 1; record >= 0; record--) {
            if (offsets[record] > minLaterOffset) {
                moved.add(offsets[record]);
            }
            minLaterOffset = Math.min(minLaterOffset, offsets[record]);
        }
        return moved.build().sorted().toArray();
    }
}
