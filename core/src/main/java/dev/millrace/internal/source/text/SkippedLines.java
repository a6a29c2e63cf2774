package dev.millrace.internal.source.text;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The lines of a delimited file that are neither its header nor its rows. */
public record SkippedLines(List<Lines> lines, long emptyRows) implements Serializable {
    /** A range of lines, with the start of the first in quotes. */
    public record Lines(long first, long last, String excerpt) implements Serializable {
        public String describe() {
            return first == last
                    ? "line " + first + " " + excerpt
                    : "lines " + first + " to " + last + " from " + excerpt;
        }
    }

    /** Collects the skipped lines while a file is read. */
    public static final class Builder {
        /** Of the lines between two rows, this many are quoted. The last of them starts a range that has the rest. */
        private static final int MAX_QUOTED = 20;

        private final List<Lines> lines = new ArrayList<>();
        private long emptyRows;
        private int quoted;

        public void add(LineReader at) {
            if (quoted < MAX_QUOTED) {
                lines.add(new Lines(at.line(), at.lastLine(), LineReader.excerpt(at.text())));
                quoted++;
            } else {
                Lines range = lines.get(lines.size() - 1);
                lines.set(lines.size() - 1, new Lines(range.first(), at.lastLine(), range.excerpt()));
            }
        }

        public void addEmptyRow() {
            emptyRows++;
        }

        /** The header or a row has been read, so no range goes on past here. */
        public void endRange() {
            quoted = 0;
        }

        public SkippedLines build() {
            return new SkippedLines(List.copyOf(lines), emptyRows);
        }
    }
}
