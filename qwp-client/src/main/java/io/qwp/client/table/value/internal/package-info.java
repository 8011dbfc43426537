/**
 * How values that QuestDB has no type for are stored: nested rows as a column for each leaf,
 * documents as JSON text, and numbers, text and local times as instants. Writers and readers of
 * every engine share these rules.
 */
@NullMarked
package io.qwp.client.table.value.internal;

import org.jspecify.annotations.NullMarked;
