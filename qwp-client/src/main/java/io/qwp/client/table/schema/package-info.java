/** The columns, column types and partitioning of a QuestDB table, as the connectors take them. */
@NullMarked
package io.qwp.client.table.schema;

import org.jspecify.annotations.NullMarked;
