package io.qwp.client.ingress;

/**
 * A snapshot of the frames on their way to the server.
 *
 * @param pendingFrames frames that wait for an acknowledgement
 * @param bufferedBytes what the replay queue or the journal holds against its budget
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
