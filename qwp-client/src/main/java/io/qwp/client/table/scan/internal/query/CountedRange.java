package io.qwp.client.table.scan.internal.query;

import java.io.Serializable;

/**
 * A time range and its unfiltered row count at the time of planning.
 *
 * @param rows the count, or 0 if the split was planned without counting
 */
public record CountedRange(TimeRange range, long rows) implements Serializable {}
