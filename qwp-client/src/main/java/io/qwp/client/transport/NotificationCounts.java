package io.qwp.client.transport;

/** How many events a listener was given, and how many it missed by falling behind. */
public record NotificationCounts(long delivered, long dropped) {}
