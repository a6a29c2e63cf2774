package dev.millrace.kernels.model;

/** Says why some rows have no model. */
public final class Unfittable extends RuntimeException {
    public Unfittable(String reason) {
        super(reason, null, false, false);
    }
}
