package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.schema.internal.TableDefinition;
import java.util.List;

/**
 * A table as it was when rows were logged for it.
 *
 * @param id tells it from another table that takes its name
 * @param definition makes it again if it is dropped
 * @param writtenColumns the columns that get the rows' own values; others may change freely
 */
public record LoggedTable(int id, TableDefinition definition, List<String> writtenColumns) {}
