package io.qwp.client.table.value;

import java.io.Serializable;
import java.util.List;

/**
 * How a nested row is stored when it is NULL.
 *
 * <p>As a rule all its columns are NULL. But a BOOLEAN column has no NULL, so a nullable row with a
 * BOOLEAN leaf gets a further column, such as {@code device_is_null}, which tells an absent row
 * from one whose leaf is false.
 *
 * @param nullMarker the field of that column, or -1 if the row has none
 * @param falseFields the BOOLEAN leaves, at any depth
 * @param trueFields the markers of this row and of the rows within it
 */
public record NestedRow(int nullMarker, List<Integer> falseFields, List<Integer> trueFields)
    implements Serializable {}
