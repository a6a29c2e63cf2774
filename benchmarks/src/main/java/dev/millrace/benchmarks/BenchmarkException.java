package dev.millrace.benchmarks;

/** A failure whose message tells the user enough, with no stack trace. */
final class BenchmarkException extends RuntimeException {
    BenchmarkException(String message) {
        super(message);
    }
}
