package io.qwp.client.table.write;

import io.qwp.client.codec.Names;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.schema.TableLayout;
import io.qwp.client.table.write.internal.KeyHasher;
import io.qwp.client.table.write.internal.NewTable;
import io.qwp.client.table.write.internal.RowShape;
import java.io.Serializable;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    boolean lossyValues,
    BadRowPolicy badRows,
    @Nullable BadRowHandler badRowHandler,
    String deadLetterTable,
    Duration commitTimeout,
    Map<Setting, String> settingNames)
    implements Serializable {

  public static final String DEFAULT_DEAD_LETTER_TABLE = "qwp_dead_letters";
  public static final Duration DEFAULT_COMMIT_TIMEOUT = Duration.ofMinutes(5);

  public static <T> Builder<T> builder(QwpConfig connection, RowSerializer<T> serializer) {
    return new Builder<>(connection, serializer);
  }

  /** The engine's name for a setting. */
  public String nameOf(Setting setting) {
    return settingNames.getOrDefault(
        setting, "'" + setting.name().toLowerCase(Locale.ROOT).replace('_', ' ') + "'");
  }

  /** The table that a writer creates if none has the name. */
  public TableDefinition newTable(String name) {
    return NewTable.of(this, name);
  }

  /** A function for one thread that hashes the primary key's values alike on every machine. */
  public ToIntFunction<T> newKeyHasher() {
    return new KeyHasher<>(serializer, shape);
  }

  /** Builds a spec. Column names match in any letter case. */
  public static final class Builder<T> {
    private final QwpConfig connection;
    private final RowSerializer<T> serializer;
    private final Map<String, ColumnType> columnTypes = new LinkedHashMap<>();
    private @Nullable String table;
    private @Nullable TableSelector<T> selector;
    private @Nullable String timestampColumn;
    private @Nullable String eventTimeColumn;
    private List<String> primaryKey = List.of();
    private List<String> omittedColumns = List.of();
    private TableLayout layout = TableLayout.DEFAULT;
    private boolean exactlyOnce = true;
    private boolean repeatsRows;
    private boolean lossyValues;
    private BadRowPolicy badRows = BadRowPolicy.FAIL;
    private @Nullable BadRowHandler badRowHandler;
    private String deadLetterTable = DEFAULT_DEAD_LETTER_TABLE;
    private Duration commitTimeout = DEFAULT_COMMIT_TIMEOUT;
    private Map<Setting, String> settingNames = Map.of();

    private Builder(QwpConfig connection, RowSerializer<T> serializer) {
      this.connection = connection;
      this.serializer = serializer;
    }

    /** The table for all rows, or for those to which the selector gives none. */
    public Builder<T> table(@Nullable String table) {
      this.table = table;
      return this;
    }

    public Builder<T> selector(@Nullable TableSelector<T> selector) {
      this.selector = selector;
      return this;
    }

    /** The field that gives the designated timestamp. */
    public Builder<T> timestampColumn(@Nullable String timestampColumn) {
      this.timestampColumn = timestampColumn;
      return this;
    }

    /** The field that gives the designated timestamp if nothing else decides. */
    public Builder<T> eventTimeColumn(@Nullable String eventTimeColumn) {
      this.eventTimeColumn = eventTimeColumn;
      return this;
    }

    /** The table's upsert keys, which include the designated timestamp. */
    public Builder<T> primaryKey(List<String> primaryKey) {
      this.primaryKey = primaryKey;
      return this;
    }

    /** Fields that a new table has, but that the serializer never puts. */
    public Builder<T> omittedColumns(List<String> omittedColumns) {
      this.omittedColumns = omittedColumns;
      return this;
    }

    /** Text fields that are created as SYMBOL. */
    public Builder<T> symbolColumns(List<String> columns) {
      columns.forEach(column -> columnType(column, ColumnType.SYMBOL));
      return this;
    }

    /** The type with which a field's column is created, in place of the field's own. */
    public Builder<T> columnType(String column, ColumnType type) {
      columnTypes.put(column, type);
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

    /** Whether a value that QuestDB cannot hold is stored as the nearest one that it can. */
    public Builder<T> lossyValues(boolean lossyValues) {
      this.lossyValues = lossyValues;
      return this;
    }

    public Builder<T> badRows(BadRowPolicy badRows) {
      this.badRows = badRows;
      return this;
    }

    /** Sees each bad row. With a handler, {@link BadRowPolicy#FAIL} gives way to its verdict. */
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
      this.settingNames = settingNames;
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
      List<Column> fields = serializer.fields();
      RowShape shape =
          RowShape.of(
              fields, columnTypes, timestampColumn, eventTimeColumn, primaryKey, omittedColumns);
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
          badRows == BadRowPolicy.FAIL && badRowHandler != null ? BadRowPolicy.SKIP : badRows,
          badRowHandler,
          deadLetterTable,
          commitTimeout,
          Map.copyOf(settingNames));
    }
  }
}
