package io.qwp.client.table.write.internal;

import io.qwp.client.table.schema.TableDefinition;

/**
 * A table as it was when rows were logged for it.
 *
 * @param id tells it from another table that takes its name
 * @param definition makes it again if it is dropped
 */
public record LoggedTable(int id, TableDefinition definition) {}
