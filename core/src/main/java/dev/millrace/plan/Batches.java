package dev.millrace.plan;

import dev.millrace.files.ContentHash;
import java.util.ArrayList;
import java.util.List;

/** Joins neighbouring parts, so that many small files do not become as many tasks. */
public final class Batches {
    /** On average, one part in this many ends a batch because of its name. */
    private static final int ANCHOR_SPACING = 16;

    private Batches() {}

    /**
     * Batches of up to {@code rows}, or of one part. Some batches end at a part because of its name alone, so a file
     * that grows or is added moves only the boundaries up to the next such part.
     */
    public static List<Part> of(List<Part> parts, long rows) {
        List<Part> batches = new ArrayList<>();
        int start = 0;
        long size = 0;
        for (int i = 0; i < parts.size(); i++) {
            size += parts.get(i).rows();
            if (i == parts.size() - 1 || size + parts.get(i + 1).rows() > rows || isAnchor(parts.get(i))) {
                batches.add(Part.join(parts.subList(start, i + 1)));
                start = i + 1;
                size = 0;
            }
        }
        return batches;
    }

    private static boolean isAnchor(Part part) {
        return !part.origin().isEmpty()
                && Integer.parseInt(ContentHash.of(part.origin()), 0, 4, 16) % ANCHOR_SPACING == 0;
    }
}
