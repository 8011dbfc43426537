package io.qwp.client.ingress;

/**
 * A snapshot of the frames that are being delivered.
 *
 * @param pendingFrames frames that wait for an acknowledgement
 * @param bufferedBytes bytes in the replay queue or the journal, as counted against {@code
 *     sf_max_total_bytes}
 * @param reconnects connections made after the first
 */
public record DeliveryMetrics(
    long publishedSequence,
    long acknowledgedSequence,
    long pendingFrames,
    long bufferedBytes,
    boolean connected,
    long reconnects,
    Notifier.Counts events,
    JournalMetrics journal) {}
