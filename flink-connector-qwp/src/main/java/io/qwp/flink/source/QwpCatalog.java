package io.qwp.flink.source;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.Ddl;
import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.schema.TableLayout;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.client.table.schema.Tables;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.source.catalog.CatalogSettings;
import io.qwp.flink.source.catalog.CatalogTableFactory;
import io.qwp.flink.source.catalog.CatalogTables;
import io.qwp.flink.source.catalog.QwpCatalogOptions;
import io.qwp.flink.source.catalog.SchemaResolver;
import io.qwp.flink.source.catalog.TablesOnlyCatalog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.Factory;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views of a QuestDB server, ready to read and write without any DDL. It stores
 * nothing of its own. Any thread may call it.
 *
 * <pre>{@code
 * CREATE CATALOG qdb WITH ('type' = 'qwp', 'url' = 'ws::addr=localhost:9000;');
 * }</pre>
 */
@PublicEvolving
public final class QwpCatalog extends TablesOnlyCatalog {
  private final Map<String, String> options;
  private final SchemaResolver resolver = new SchemaResolver();
  private @Nullable CatalogSettings settings;
  private @Nullable QwpQueryClient client;

  /** Takes the options of {@code CREATE CATALOG}, without {@code type}. */
  public QwpCatalog(String name, Map<String, String> options) {
    super(name, Configuration.fromMap(options).get(QwpCatalogOptions.DATABASE).strip());
    this.options = Map.copyOf(options);
  }

  /**
   * Checks the options and connects, so that CREATE CATALOG reports a wrong address or password.
   */
  @Override
  public void open() {
    call(QwpQueryClient::serverInfo);
  }

  @Override
  public synchronized void close() {
    resolver.release();
    if (client != null) {
      client.close();
      client = null;
    }
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(factory());
  }

  @Override
  public List<String> listTables(String database) throws DatabaseNotExistException {
    checkDatabase(database);
    return call(server -> new Tables(server).list()).stream().map(Tables.Entry::name).toList();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    return CatalogTables.describe(
        find(path).orElseThrow(() -> new TableNotExistException(name(), path)),
        settings().rowtime(),
        resolver);
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    return find(path).isPresent();
  }

  @Override
  public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists)
      throws TableAlreadyExistException, DatabaseNotExistException {
    checkDatabase(path.getDatabaseName());
    if (!(table instanceof ResolvedCatalogTable resolved)) {
      throw unsupported("views written in Flink SQL; create a TEMPORARY one");
    }
    CatalogTables.checkStorable(resolved);
    if (!tableExists(path)) {
      TableDefinition definition =
          factory()
              .newTable(
                  ObjectIdentifier.of(name(), path.getDatabaseName(), path.getObjectName()),
                  resolved);
      call(server -> new Tables(server).create(definition));
    } else if (!ignoreIfExists) {
      throw new TableAlreadyExistException(name(), path);
    }
  }

  @Override
  public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfNotExists) {
    throw unsupported("replacing a table's definition");
  }

  @Override
  public void alterTable(
      ObjectPath path, CatalogBaseTable table, List<TableChange> changes, boolean ignoreIfNotExists)
      throws TableNotExistException {
    List<Column> columns = changes.stream().map(this::addedColumn).toList();
    if (exists(path, ignoreIfNotExists)) {
      call(
          server ->
              new Tables(server).addColumns(path.getObjectName(), columns, TableLayout.DEFAULT));
    }
  }

  @Override
  public void renameTable(ObjectPath path, String newName, boolean ignoreIfNotExists)
      throws TableNotExistException, TableAlreadyExistException {
    if (exists(path, ignoreIfNotExists)) {
      ObjectPath target = new ObjectPath(path.getDatabaseName(), newName);
      if (tableExists(target)) {
        throw new TableAlreadyExistException(name(), target);
      }
      call(server -> server.execute(Ddl.renameTable(path.getObjectName(), newName)));
    }
  }

  @Override
  public void dropTable(ObjectPath path, boolean ignoreIfNotExists) throws TableNotExistException {
    if (exists(path, ignoreIfNotExists)) {
      call(server -> server.execute(Ddl.dropTable(path.getObjectName())));
    }
  }

  private Column addedColumn(TableChange change) {
    if (!(change instanceof TableChange.AddColumn add)
        || !add.getColumn().isPhysical()
        || add.getPosition() != null) {
      throw unsupported("any ALTER TABLE but RENAME TO and adding stored columns at the end");
    }
    var column = add.getColumn();
    return FlinkTypes.toQuestDb(column.getDataType().getLogicalType())
        .map(type -> new Column(column.getName(), type))
        .orElseThrow(
            () ->
                unsupported(
                    "the type " + column.getDataType() + " of column '" + column.getName() + "'"));
  }

  private boolean exists(ObjectPath path, boolean optional) throws TableNotExistException {
    boolean exists = tableExists(path);
    if (!exists && !optional) {
      throw new TableNotExistException(name(), path);
    }
    return exists;
  }

  private Optional<TableSchema> find(ObjectPath path) {
    return databaseExists(path.getDatabaseName())
        ? call(server -> new Tables(server).describe(path.getObjectName()))
        : Optional.empty();
  }

  private CatalogTableFactory factory() {
    return new CatalogTableFactory(settings().tableDefaults());
  }

  private synchronized CatalogSettings settings() {
    if (settings == null) {
      settings = CatalogSettings.parse(options);
    }
    return settings;
  }

  private synchronized <T> T call(Function<QwpQueryClient, T> action) {
    try {
      if (client == null) {
        client = QwpQueryClient.fromConfig(settings().config());
      }
      return action.apply(client);
    } catch (QwpException | IllegalArgumentException e) {
      throw new CatalogException("Catalog '" + name() + "': " + e.getMessage(), e);
    }
  }
}
