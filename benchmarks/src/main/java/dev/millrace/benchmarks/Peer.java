package dev.millrace.benchmarks;

/** A contender other than Millrace, with how near to Millrace's its answer must be. */
record Peer(Contender contender, Agreement agreement) {
    String name() {
        return contender.name();
    }
}
