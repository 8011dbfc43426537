package io.qwp.client;

import io.qwp.client.ingress.DeliveryMetrics;

/**
 * A snapshot of a sender.
 *
 * @param pendingRows rows that are staged and not yet published
 * @param pendingBytes their encoded size, at most
 * @param effectiveAutoFlushBytes the byte trigger in effect, or 0 if it is off
 */
public record SenderMetrics(
    int pendingRows, long pendingBytes, long effectiveAutoFlushBytes, DeliveryMetrics delivery) {}
