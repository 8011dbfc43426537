package io.qwp.client.table.scan.internal.query;

import java.io.Serializable;

/**
 * A range and the rows that it held when it was counted, before any filter.
 *
 * @param rows 0 in a split that was planned without counting
 */
public record CountedRange(TimeRange range, long rows) implements Serializable {}
