package dev.millrace.kernels.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last few thin plate bases. Groups often have the same values of a variable, such as every day of a year, and the
 * basis depends on nothing else. So no result depends on what is kept here. Any thread may use it.
 */
public final class ThinPlateCache {
    private static final int MAX_BASES = 16;

    /** A basis is not kept if its knots times its functions are more. */
    private static final int MAX_VALUES = 40_000;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Entry(double[] knots, CubicSplineBasis basis) {}

    /** The most recently used comes first. */
    private final List<Entry> entries = new ArrayList<>();

    /** The result is shared, and must not be changed. */
    CubicSplineBasis basis(double[] knots, int k) {
        CubicSplineBasis basis = find(knots, k);
        if (basis == null) {
            basis = ThinPlateSplines.basis(knots, k);
            if (knots.length * k <= MAX_VALUES) {
                keep(new Entry(knots, basis));
            }
        }
        return basis;
    }

    private synchronized @Nullable CubicSplineBasis find(double[] knots, int k) {
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.basis.width() == k && Arrays.equals(entry.knots, knots)) {
                entries.add(0, entries.remove(i));
                return entry.basis;
            }
        }
        return null;
    }

    private synchronized void keep(Entry entry) {
        entries.add(0, entry);
        if (entries.size() > MAX_BASES) {
            entries.remove(MAX_BASES);
        }
    }
}
