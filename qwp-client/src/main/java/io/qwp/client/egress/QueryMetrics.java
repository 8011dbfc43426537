package io.qwp.client.egress;

import io.qwp.client.transport.NotificationCounts;

/**
 * A snapshot of a query client.
 *
 * @param reconnects connections made after the first
 */
public record QueryMetrics(
    boolean connected, long reconnects, NotificationCounts connectionListener) {}
