package io.qwp.client.table.value.internal;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a nested row that is NULL is told from one that is not.
 *
 * <p>As a rule, a row is NULL if all its columns are. A row that is there, but has only NULL
 * fields, sets a column such as {@code geo_is_empty}, which is added when the first such row comes.
 *
 * <p>A BOOLEAN column has no NULL. So a nullable row with a BOOLEAN leaf has a column such as
 * {@code device_is_null} from the start, and needs no other.
 *
 * @param nullMarker the field of the {@code _is_null} column, or -1 if the row has none
 * @param emptyMarker the name of the {@code _is_empty} column, or null if the row needs none
 * @param falseFields the BOOLEAN leaves, at any depth
 * @param trueFields the markers of this row and of the rows within it
 */
public record NestedRow(
    int nullMarker,
    @Nullable String emptyMarker,
    List<Integer> falseFields,
    List<Integer> trueFields)
    implements Serializable {}
