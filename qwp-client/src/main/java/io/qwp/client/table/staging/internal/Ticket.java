package io.qwp.client.table.staging.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A small table that fences one attempt to move rows. It has no WAL, and every statement of the
 * attempt refers to it.
 *
 * <p>The server refuses to drop the table while such a statement runs. Once the table is dropped,
 * no such statement can start, however late it arrives. The table also lists the blocks of row ids
 * to move.
 *
 * @param idBlocks the blocks to move, or null for every row
 */
record Ticket(String name, @Nullable List<Long> idBlocks) {
  private static final int BLOCKS_PER_INSERT = 2000;

  void create(Database database) {
    database.execute("CREATE TABLE %s (block LONG)".formatted(Sql.identifier(name)));
  }

  void fill(Database database) {
    List<Long> blocks = idBlocks == null ? List.of(0L) : idBlocks;
    for (int from = 0; from < blocks.size(); from += BLOCKS_PER_INSERT) {
      String values =
          blocks.subList(from, Math.min(blocks.size(), from + BLOCKS_PER_INSERT)).stream()
              .map(block -> "(" + block + ")")
              .collect(Collectors.joining(","));
      database.execute("INSERT INTO %s VALUES %s".formatted(Sql.identifier(name), values));
    }
  }

  /** Returns a FROM clause for the selected rows of a staging table, with the alias {@code s}. */
  String rowsOf(String staging) {
    if (idBlocks == null) {
      return "%s s CROSS JOIN %s".formatted(Sql.identifier(staging), Sql.identifier(name));
    }
    return "(SELECT *, %s / %d _qwp_block FROM %s) s JOIN %s t ON s._qwp_block = t.block"
        .formatted(
            TableSchema.ROW_ID,
            StagedRows.IDS_PER_BLOCK,
            Sql.identifier(staging),
            Sql.identifier(name));
  }
}
