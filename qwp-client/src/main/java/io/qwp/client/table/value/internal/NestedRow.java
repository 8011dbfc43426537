package io.qwp.client.table.value.internal;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The marker columns that distinguish a NULL nested row from one whose fields are all NULL.
 *
 * <p>By default, a nested row reads as NULL if all its columns are NULL. A row that is present but
 * has only NULL fields sets a column such as {@code geo_is_empty}, which is added to the table when
 * the first such row arrives.
 *
 * <p>That does not work for a row with a BOOLEAN leaf, because a BOOLEAN column cannot be NULL.
 * Such a row has a column like {@code device_is_null} from the start instead.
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
