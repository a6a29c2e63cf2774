package dev.millrace.rows;

import java.util.Optional;

/** The lanes that place events in time: when each happened, its {@code order}, and when it became known. */
public record Stamps(Lane time, Optional<Lane> order, Optional<Lane> known) {}
