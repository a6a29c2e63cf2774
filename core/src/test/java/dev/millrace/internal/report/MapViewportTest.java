package dev.millrace.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;

class MapViewportTest {
    private static boolean isPacific(double west, double east, boolean hasStraightLongEdges) {
        MapViewport.Builder frame = new MapViewport.Builder(hasStraightLongEdges);
        frame.include(new GeometryFactory().toGeometry(new Envelope(west, east, 0, 9)));
        return frame.build().pacific();
    }

    @Test
    void aWideBoxIsDrawnTheWayRoundThatItIsLocated() {
        assertThat(isPacific(-25, 170, false)).isFalse();
        assertThat(isPacific(-170, 170, false)).isTrue();
        assertThat(isPacific(-170, 170, true)).isFalse();
    }
}
