package dev.millrace.internal.report;

import static org.assertj.core.api.Assertions.assertThatObject;

import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Envelope;

class TrimmedBoundingBoxTest {
    @Test
    void aFarPolygonCountsOnlyIfItHasMoreThanAFewOfThePoints() {
        TrimmedBoundingBox bulk = new TrimmedBoundingBox();
        bulk.add(new Envelope(0, 2, 0, 2), 500);
        bulk.add(new Envelope(4, 6, 2, 4), 490);
        bulk.add(new Envelope(100, 102, 0, 2), 4);
        bulk.add(new Envelope(0, 2, -52, -50), 6);

        assertThatObject(bulk.box()).isEqualTo(new Envelope(1, 5, -51, 3));
    }
}
