package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableNotes;
import io.qwp.client.table.schema.internal.Tables;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A table to create.
 *
 * @param note the declaration that the catalog must store with the table, or null if it can be
 *     derived
 */
@Internal
public record TableCreation(TableDefinition definition, @Nullable String note)
    implements Serializable {

  /** Creates the table under this name, unless it exists. */
  public void createAs(QwpQueryClient client, String name) {
    Tables tables = new Tables(client);
    if (note == null) {
      tables.create(definition.named(name));
      return;
    }
    TableNotes notes = new TableNotes(client);
    notes.prepare();
    notes.put(tables.create(definition.named(name)), note);
  }
}
