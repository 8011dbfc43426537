/** Describes, creates and alters QuestDB's tables for the connectors. */
@NullMarked
package io.qwp.client.table.schema.internal;

import org.jspecify.annotations.NullMarked;
