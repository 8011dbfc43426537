package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.TableSelector;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.TargetTable;
import io.qwp.client.table.write.internal.tables.Targets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each element the appender of its table, which it resolves on first use. */
final class TableRouter<T> {
  private static final int MAX_IDLE_APPENDERS = 64;
  private static final int MAX_KNOWN_TABLES = 10_000;

  private final WriteSpec<T> spec;
  private final Targets targets;
  private final SymbolInterner symbols;
  private final OpenRowStamps stamps;
  private final Losses losses;
  private final @Nullable TableSelector<T> selector;
  private final @Nullable TableAppender onlyTable;

  /** By folded name. */
  private final Map<String, TargetTable> resolved = new HashMap<>();

  /**
   * Keyed by the lower-case name and by each spelling seen, so that a table has one buffer and its
   * rows stay in order.
   */
  private final Map<String, TableAppender> appenders = new HashMap<>();

  TableRouter(
      WriteSpec<T> spec,
      Targets targets,
      SymbolInterner symbols,
      OpenRowStamps stamps,
      Losses losses) {
    this.spec = spec;
    this.targets = targets;
    this.symbols = symbols;
    this.stamps = stamps;
    this.losses = losses;
    selector = spec.selector();
    String table = spec.table();
    onlyTable = selector == null && table != null ? open(table) : null;
  }

  /** The name that the element asks for; empty if none. */
  String nameOf(T element) {
    String name = selector == null ? null : selector.tableOf(element);
    String chosen = name != null ? name : spec.table();
    return chosen != null ? chosen : "";
  }

  /** Throws a {@link Refusal} if the element names no legal table. */
  TableAppender route(T element) {
    if (onlyTable != null) {
      return onlyTable;
    }
    String name = nameOf(element);
    TableAppender table = appenders.get(name);
    return table != null ? table : open(name);
  }

  /** Whether any of the tables identifies rows by a generated id. */
  boolean stampsIdentity() {
    return onlyTable != null
        ? onlyTable.target().stampsIdentity()
        : spec.shape().keyFields().isEmpty();
  }

  /** Gives the table these columns, as far as the limit allows. Call it between rows. */
  void addColumns(TableAppender table, List<Column> columns) {
    String name = table.target().name();
    table.learn(targets.addColumns(spec, name, columns));
    resolved.put(Names.fold(name), table.target());
  }

  /** Frees the buffers of tables that are out of use. Call it while no row is staged. */
  void trim(Collection<TableAppender> inUse) {
    if (appenders.size() > 2 * inUse.size() + MAX_IDLE_APPENDERS) {
      appenders.values().retainAll(new HashSet<>(inUse));
    }
    if (resolved.size() > MAX_KNOWN_TABLES) {
      resolved.clear();
    }
  }

  private TableAppender open(String spelling) {
    String name = spelling.strip();
    try {
      Names.checkTable(name);
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
    TableAppender table =
        appenders.computeIfAbsent(
            Names.fold(name),
            folded -> {
              TargetTable target =
                  resolved.computeIfAbsent(folded, key -> targets.resolve(spec, name));
              return new TableAppender(target, spec, symbols, stamps, losses);
            });
    appenders.put(spelling, table);
    return table;
  }
}
