package io.qwp.client.table.write.internal.spec;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.TableSelector;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What to write, and where. Make one with {@link #builder}, whose methods describe the components.
 */
public record WriteSpec<T>(
    QwpConfig connection,
    RowSerializer<T> serializer,
    @Nullable String table,
    @Nullable TableSelector<T> selector,
    RowShape shape,
    TableLayout layout,
    boolean exactlyOnce,
    boolean repeatsRows,
    Set<LossyKind> lossyValues,
    int maxColumns,
    BadRowPolicy badRows,
    @Nullable BadRowHandler badRowHandler,
    String deadLetterTable,
    Duration commitTimeout,
    Map<Setting, String> settingNames)
    implements Serializable {

  public static final String DEFAULT_DEAD_LETTER_TABLE = "qwp_dead_letters";
  public static final Duration DEFAULT_COMMIT_TIMEOUT = Duration.ofMinutes(5);

  public static final int DEFAULT_MAX_COLUMNS = 500;

  /** The timestamp column that selects the writer's clock. It is not a legal column name. */
  public static final String CLOCK = "now()";

  public static <T> Builder<T> builder(QwpConfig connection, RowSerializer<T> serializer) {
    return new Builder<>(connection, serializer);
  }

  /** The engine's name for a setting. */
  public String nameOf(Setting setting) {
    return setting.nameIn(settingNames);
  }

  /**
   * The table that a writer creates if none has the name.
   *
   * @throws IllegalArgumentException if several fields could give the designated timestamp
   */
  public TableDefinition newTable(String name) {
    return NewTable.of(this, name);
  }

  /**
   * Returns a hash function for the primary key that gives the same result on every machine. The
   * function is not thread-safe.
   */
  public ToIntFunction<T> newKeyHasher() {
    return new KeyHasher<>(serializer, shape);
  }

  /**
   * Returns a function that copies an element's key to bytes, which are equal only for equal keys.
   * The function is not thread-safe.
   */
  public Function<T, ByteBuffer> newKeyReader() {
    return new KeyCopier<>(serializer, shape);
  }

  /**
   * Fails early, at planning, if a writer could not determine the designated timestamp. It queries
   * the server only if the choice depends on an existing table.
   *
   * @throws IllegalArgumentException naming the setting that resolves the choice
   */
  public void checkTimestamp() {
    if (shape.time().source() == TimeChoice.Source.UNDECIDED && selector == null && table != null) {
      TimeMatch.checkDecides(this, table);
    }
  }

  /** Builds a spec. Column names match in any letter case. */
  public static final class Builder<T> {
    private final QwpConfig connection;
    private final RowSerializer<T> serializer;
    private final Roles roles = new Roles();
    private @Nullable String table;
    private @Nullable TableSelector<T> selector;
    private TableLayout layout = TableLayout.DEFAULT;
    private boolean exactlyOnce = true;
    private boolean repeatsRows;

    private Set<LossyKind> lossyValues = Set.of();
    private int maxColumns = DEFAULT_MAX_COLUMNS;
    private BadRowPolicy badRows = BadRowPolicy.FAIL;
    private @Nullable BadRowHandler badRowHandler;
    private String deadLetterTable = DEFAULT_DEAD_LETTER_TABLE;
    private Duration commitTimeout = DEFAULT_COMMIT_TIMEOUT;

    private Builder(QwpConfig connection, RowSerializer<T> serializer) {
      this.connection = connection;
      this.serializer = serializer;
    }

    /** The table for all rows, or for those for which the selector returns null. */
    public Builder<T> table(@Nullable String table) {
      this.table = table;
      return this;
    }

    public Builder<T> selector(@Nullable TableSelector<T> selector) {
      this.selector = selector;
      return this;
    }

    /** The time, number or text that gives the designated timestamp, or {@link #CLOCK}. */
    public Builder<T> timestampColumn(@Nullable String timestampColumn) {
      roles.timestampColumn = timestampColumn;
      return this;
    }

    /** The unit of a number in the timestamp column. */
    public Builder<T> timestampUnit(@Nullable EpochUnit unit) {
      roles.timestampUnit = unit;
      return this;
    }

    /**
     * The zone of timestamps and of text in the timestamp column that have no zone of their own.
     */
    public Builder<T> timeZone(@Nullable ZoneId zone) {
      roles.timeZone = zone;
      return this;
    }

    /**
     * The zone in which the engine computes local times. Unless it is UTC, as by default, a local
     * time can be the designated timestamp only with a {@link #timeZone}.
     */
    public Builder<T> sessionZone(ZoneId zone) {
      roles.sessionZone = zone;
      return this;
    }

    /**
     * The event time field, which is the default designated timestamp. If it is not among the
     * fields, the user must choose one.
     */
    public Builder<T> eventTimeColumn(@Nullable String eventTimeColumn) {
      roles.eventTimeColumn = eventTimeColumn;
      return this;
    }

    /**
     * The key of a history table, which keeps every change. It is used only to partition rows by
     * key.
     */
    public Builder<T> historyKey(List<String> historyKey) {
      roles.historyKey = historyKey;
      return this;
    }

    /** The maps, variants and JSON text whose keys become columns. */
    public Builder<T> expandColumns(List<String> columns) {
      roles.expandedColumns = columns;
      return this;
    }

    /** The number of columns at which expansion adds no more to a table. */
    public Builder<T> maxColumns(int maxColumns) {
      this.maxColumns = maxColumns;
      return this;
    }

    /** The table's upsert keys. If none of them is a time, the table has one row for each key. */
    public Builder<T> primaryKey(List<String> primaryKey) {
      roles.primaryKey = primaryKey;
      return this;
    }

    /** Fields that get a column in a new table, but that the serializer never writes. */
    public Builder<T> omittedColumns(List<String> omittedColumns) {
      roles.omittedColumns = omittedColumns;
      return this;
    }

    /** Text fields that are created as SYMBOL. */
    public Builder<T> symbolColumns(List<String> columns) {
      columns.forEach(column -> columnType(column, ColumnType.SYMBOL));
      return this;
    }

    /** The type with which a field's column is created, in place of the field's own. */
    public Builder<T> columnType(String column, ColumnType type) {
      roles.columnTypes.put(column, type);
      return this;
    }

    public Builder<T> layout(TableLayout layout) {
      this.layout = layout;
      return this;
    }

    /** Whether each row must be stored once, even if its commit is in doubt. */
    public Builder<T> exactlyOnce(boolean exactlyOnce) {
      this.exactlyOnce = exactlyOnce;
      return this;
    }

    /**
     * Whether the engine may write an element again, with the same row id. Only a table that
     * deduplicates can then be exact, so a new one gets keys over {@code _qwp_id}.
     */
    public Builder<T> repeatsRows(boolean repeatsRows) {
      this.repeatsRows = repeatsRows;
      return this;
    }

    /** The changes that QuestDB may make to a value. Any other makes a bad row. */
    public Builder<T> lossyValues(Set<LossyKind> allowed) {
      lossyValues = Set.copyOf(allowed);
      return this;
    }

    public Builder<T> badRows(BadRowPolicy badRows) {
      this.badRows = badRows;
      return this;
    }

    /**
     * Receives each bad row. A handler overrides {@link BadRowPolicy#FAIL}: the write fails only if
     * the handler throws.
     */
    public Builder<T> badRowHandler(@Nullable BadRowHandler badRowHandler) {
      this.badRowHandler = badRowHandler;
      return this;
    }

    public Builder<T> deadLetterTable(String deadLetterTable) {
      this.deadLetterTable = deadLetterTable;
      return this;
    }

    /** How long a commit, or the look-up of a table, is retried without progress. */
    public Builder<T> commitTimeout(Duration commitTimeout) {
      this.commitTimeout = commitTimeout;
      return this;
    }

    /** How error messages name the engine's settings. */
    public Builder<T> settingNames(Map<Setting, String> settingNames) {
      roles.settingNames = settingNames;
      return this;
    }

    /**
     * Checks all that can be checked without the server.
     *
     * @throws IllegalArgumentException naming the setting or the column that is wrong
     */
    public WriteSpec<T> build() {
      if (table != null) {
        Names.checkTable(table);
      } else if (selector == null) {
        throw new IllegalArgumentException("Name a table, or give a table selector.");
      }
      Names.checkTable(deadLetterTable);
      if (commitTimeout.toMillis() < 1) {
        throw new IllegalArgumentException(
            "The commit timeout must be positive, but is " + commitTimeout.toMillis() + " ms.");
      }
      if (maxColumns < 1 || maxColumns > TableBuffer.MAX_COLUMNS) {
        throw new IllegalArgumentException(
            "%s must be between 1 and %d, but is %d."
                .formatted(
                    Setting.MAX_COLUMNS.nameIn(roles.settingNames),
                    TableBuffer.MAX_COLUMNS,
                    maxColumns));
      }
      RowShape shape = RowShape.of(serializer.flatFields(), roles);
      if (layout.ttl() != null && shape.time().source() == TimeChoice.Source.CONSTANT) {
        throw new IllegalArgumentException(
            "The primary key %s has no time, so its rows never age, and a TTL cannot work. Remove it."
                .formatted(roles.primaryKey));
      }
      return new WriteSpec<>(
          connection,
          serializer,
          table,
          selector,
          shape,
          layout,
          exactlyOnce,
          exactlyOnce && repeatsRows,
          lossyValues,
          maxColumns,
          badRows == BadRowPolicy.FAIL && badRowHandler != null ? BadRowPolicy.SKIP : badRows,
          badRowHandler,
          deadLetterTable,
          commitTimeout,
          Map.copyOf(roles.settingNames));
    }
  }
}
