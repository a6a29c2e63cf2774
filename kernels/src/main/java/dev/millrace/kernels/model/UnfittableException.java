package dev.millrace.kernels.model;

/** Says why some rows have no model. */
public final class UnfittableException extends RuntimeException {
    public UnfittableException(String reason) {
        super(reason, null, false, false);
    }
}
