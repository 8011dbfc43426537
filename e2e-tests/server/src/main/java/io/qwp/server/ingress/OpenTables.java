package io.qwp.server.ingress;

import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.CairoException;
import io.questdb.cairo.TableToken;
import io.qwp.server.engine.Node;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one connection has written to, which together form its transaction. Used by one
 * thread.
 */
final class OpenTables implements AutoCloseable {
  private static final int MAX_TABLES = 10_000;

  private final Node node;
  private final CairoEngine engine;
  private final BulkWriter bulk;
  private final Map<String, TableAppender> tables = new LinkedHashMap<>();
  private final Map<TableToken, Long> advanced = new HashMap<>();

  OpenTables(Node node) {
    this.node = node;
    this.engine = node.engine().cairo();
    this.bulk = new BulkWriter(engine.getConfiguration());
  }

  /** Returns the reply to a failure of any method here. */
  static Rejection toRejection(RuntimeException failure) {
    if (failure instanceof Rejection rejection) {
      return rejection;
    }
    if (failure instanceof CairoException cairo) {
      Status status = cairo.isCritical() ? Status.INTERNAL_ERROR : Status.WRITE_ERROR;
      return status.because(cairo.getFlyweightMessage().toString());
    }
    return Status.INTERNAL_ERROR.because(failure.toString());
  }

  /** Appends a block, and commits its table if that has reached the cap on uncommitted rows. */
  void append(Block block) {
    TableAppender table = appenderFor(block);
    table.append(block);
    if (table.heldRows() >= node.settings().maxUncommittedRows()) {
      commit(table);
    }
  }

  /**
   * Commits each table in turn. A table that has been dropped is skipped, and reported at the end.
   */
  void commit() {
    Rejection dropped = null;
    for (TableAppender table : List.copyOf(tables.values())) {
      if (table.heldRows() > 0 && isDropped(table)) {
        dropped = dropped(table);
      } else {
        commit(table);
      }
    }
    if (dropped != null) {
      throw dropped;
    }
  }

  void rollback() {
    tables.values().forEach(TableAppender::rollback);
  }

  boolean holdsRows() {
    return tables.values().stream().anyMatch(table -> table.heldRows() > 0);
  }

  /** Returns the latest sequencer transaction of each table advanced since the previous call. */
  Map<TableToken, Long> takeAdvanced() {
    tables.values().forEach(this::noteAdvance);
    Map<TableToken, Long> taken = Map.copyOf(advanced);
    advanced.clear();
    return taken;
  }

  /** Discards all uncommitted rows and frees the writers. */
  @Override
  public void close() {
    tables.values().forEach(TableAppender::close);
    tables.clear();
    bulk.close();
  }

  private TableAppender appenderFor(Block block) {
    String key = block.table().toLowerCase(Locale.ROOT);
    TableToken current = engine.getTableTokenIfExists(block.table());
    TableAppender table = tables.get(key);
    if (table != null) {
      if (table.token().equals(current)) {
        table.catchUp();
        return table;
      }
      if (keepsRenamed(table, current)) {
        return table;
      }
      noteAdvance(table);
      tables.remove(key);
      table.close();
    }
    table = open(block, current);
    tables.put(key, table);
    return table;
  }

  /**
   * Handles the uncommitted rows of a table that was renamed or dropped, and returns whether its
   * writer can still be used.
   */
  private boolean keepsRenamed(TableAppender table, @Nullable TableToken successor) {
    if (table.heldRows() == 0) {
      return false;
    }
    if (isDropped(table)) {
      throw dropped(table);
    }
    if (successor == null) {
      return true;
    }
    table.catchUp();
    table.commit();
    return false;
  }

  private TableAppender open(Block block, @Nullable TableToken existing) {
    if (tables.size() >= MAX_TABLES) {
      throw Status.WRITE_ERROR.because("too many tables on one connection");
    }
    if (existing == null && !node.settings().autoCreate()) {
      throw NewTable.failure(block, "table does not exist, and creating tables is disabled");
    }
    TableToken token = existing != null ? existing : NewTable.create(engine, block);
    if (!token.isWal() || token.isView() || token.isMatView()) {
      throw Status.SCHEMA_MISMATCH.because(
          "cannot write to a view or a non-WAL table [table=" + block.table() + ']');
    }
    return new TableAppender(node, token, bulk);
  }

  private void commit(TableAppender table) {
    TableToken token = table.token();
    if (table.heldRows() > 0
        && !isDropped(table)
        && !token.equals(engine.getTableTokenByDirName(token.getDirName()))) {
      throw Status.INTERNAL_ERROR.because("table was renamed [table=" + token.getTableName() + ']');
    }
    table.commit();
  }

  private void noteAdvance(TableAppender table) {
    long seqTxn = table.takeSeqTxn();
    if (seqTxn >= 0) {
      advanced.put(table.token(), seqTxn);
    }
  }

  private boolean isDropped(TableAppender table) {
    return engine.getTableTokenByDirName(table.token().getDirName()) == null;
  }

  private static Rejection dropped(TableAppender table) {
    return Status.WRITE_ERROR.because(
        "table is dropped [table=" + table.token().getTableName() + ']');
  }
}
