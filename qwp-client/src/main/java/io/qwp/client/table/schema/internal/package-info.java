/** QuestDB's tables as the connectors see them: types, descriptions, DDL and quoting. */
@NullMarked
package io.qwp.client.table.schema.internal;

import org.jspecify.annotations.NullMarked;
