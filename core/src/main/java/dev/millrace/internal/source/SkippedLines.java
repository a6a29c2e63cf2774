package dev.millrace.internal.source;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The lines of a delimited file that are neither its header nor its rows. */
record SkippedLines(List<Lines> lines, long emptyRows) implements Serializable {
    /** @param excerpt the start of the first, in quotes */
    record Lines(long first, long last, String excerpt) implements Serializable {
        String describe() {
            return first == last
                    ? "line " + first + " " + excerpt
                    : "lines " + first + " to " + last + " from " + excerpt;
        }
    }

    /** Collects them during a reading. */
    static final class Builder {
        /** Of the lines between two rows, this many are quoted. The last of them starts a range that has the rest. */
        private static final int MAX_QUOTED = 20;

        private final List<Lines> lines = new ArrayList<>();
        private long emptyRows;
        private int quoted;

        void add(TextRecordReader at) {
            if (quoted < MAX_QUOTED) {
                lines.add(new Lines(at.line(), at.lastLine(), TextRecordReader.excerpt(at.text())));
                quoted++;
            } else {
                Lines range = lines.get(lines.size() - 1);
                lines.set(lines.size() - 1, new Lines(range.first(), at.lastLine(), range.excerpt()));
            }
        }

        void addEmptyRow() {
            emptyRows++;
        }

        /** The header or a row has been read, so no range goes on past here. */
        void endRange() {
            quoted = 0;
        }

        SkippedLines build() {
            return new SkippedLines(List.copyOf(lines), emptyRows);
        }
    }
}
