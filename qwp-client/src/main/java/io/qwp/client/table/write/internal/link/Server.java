package io.qwp.client.table.write.internal.link;

import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.ColumnAdder;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import io.qwp.client.table.write.internal.tables.TableGuard;
import io.qwp.client.table.write.internal.tables.TableResolver;
import io.qwp.client.table.write.internal.tables.TargetTable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;

/**
 * Everything that the write path needs from QuestDB and from threads, so that tests can simulate
 * both. No call is retried.
 */
public interface Server extends AutoCloseable {
  /** May be called from any thread. The connection is kept alive until it is closed. */
  IngressConnection connect();

  /** Runs a task without holding up the caller. */
  Future<?> inBackground(Runnable task);

  /** Runs a short task about once a second, until {@link #close}. */
  void everySecond(Runnable task);

  void sleep(long millis);

  Duration replyTimeout();

  /** See {@link TableResolver}. */
  TargetTable resolve(WriteSpec<?> spec, String table);

  /** See {@link ColumnAdder}. */
  List<Column> addColumns(WriteSpec<?> spec, String table, List<Column> columns);

  /** See {@link TableGuard}. */
  List<TableSchema> check(List<LoggedTable> tables, WriteListener listener, Runnable onReplaced);

  Database database();

  /** Closes the connection that is kept for queries. */
  void closeQueries();

  /** After a lost connection, the next one may reach a server with other limits and grants. */
  void forgetCapabilities();

  @Override
  void close();
}
