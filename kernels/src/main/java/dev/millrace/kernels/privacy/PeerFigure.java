package dev.millrace.kernels.privacy;

/** What a subject is told of its peers: the mean of the other owners' values in a cell, and how many those are. */
public record PeerFigure(double mean, long peers) {
    /** The mean of a cell without one owner's contribution. */
    public static PeerFigure of(double total, long count, double ownTotal, long ownCount) {
        double others = total - ownTotal;
        long peers = count - ownCount;
        // Peers whose values cancel leave only rounding, which would make a huge gap.
        return new PeerFigure(Math.abs(others) <= 1e-14 * Math.abs(ownTotal) ? 0 : others / (double) peers, peers);
    }
}
