package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.schema.internal.TableDefinition;
import java.util.List;

/**
 * A table as it was when rows were logged for it.
 *
 * @param id distinguishes it from a later table of the same name
 * @param definition used to create the table again if it is dropped
 * @param writtenColumns the columns that the rows write to; other columns may change freely
 */
public record LoggedTable(int id, TableDefinition definition, List<String> writtenColumns) {}
