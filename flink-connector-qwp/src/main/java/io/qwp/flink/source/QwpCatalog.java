package io.qwp.flink.source;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.flink.catalog.CatalogSettings;
import io.qwp.flink.catalog.CatalogTableFactory;
import io.qwp.flink.catalog.CatalogTables;
import io.qwp.flink.catalog.DeclaredTable;
import io.qwp.flink.catalog.PendingTables;
import io.qwp.flink.catalog.QwpCatalogOptions;
import io.qwp.flink.catalog.TablesOnlyCatalog;
import io.qwp.flink.common.FlinkCaller;
import io.qwp.flink.table.CatalogDefaults;
import io.qwp.flink.table.HiddenSecrets;
import io.qwp.flink.table.sink.TableCreation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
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
 * The tables and views of a QuestDB server, ready to read and write without any DDL. Any thread may
 * call it.
 *
 * <pre>{@code
 * CREATE CATALOG qdb WITH ('type' = 'qwp', 'url' = 'ws::addr=localhost:9000;');
 * }</pre>
 */
@PublicEvolving
public final class QwpCatalog extends TablesOnlyCatalog {
  private final Map<String, String> options;
  private final ReadableConfig session;

  private final PendingTables pending = new PendingTables();
  private final HiddenSecrets secrets = new HiddenSecrets();
  private @Nullable Opened opened;

  private record Opened(
      QwpQueryClient client,
      CatalogDefaults defaults,
      CatalogTables tables,
      CatalogTableFactory factory) {}

  /**
   * Creates a catalog for a streaming session in UTC.
   *
   * @param options the options of {@code CREATE CATALOG}, without {@code type}
   */
  public QwpCatalog(String name, Map<String, String> options) {
    this(name, options, new Configuration().set(TableConfigOptions.LOCAL_TIME_ZONE, "UTC"));
  }

  /**
   * Creates a catalog that takes the runtime mode and the time zone from a session. Use this one in
   * batch mode, or outside UTC.
   *
   * @param options the options of {@code CREATE CATALOG}, without {@code type}
   * @param session the result of {@code TableEnvironment.getConfig()}
   */
  public QwpCatalog(String name, Map<String, String> options, ReadableConfig session) {
    super(name, Configuration.fromMap(options).get(QwpCatalogOptions.DATABASE).strip());
    this.options = Map.copyOf(options);
    this.session = session;
  }

  /**
   * Checks the options and connects, so that CREATE CATALOG reports a wrong address or password.
   */
  @Override
  public void open() {
    try {
      call(QwpQueryClient::serverInfo);
    } catch (CatalogException e) {
      // Flink would add every option to a CatalogException, including the password.
      close();
      throw new ValidationException(e.getMessage(), e.getCause());
    }
  }

  @Override
  public synchronized void close() {
    if (opened != null) {
      opened.defaults().close();
      opened.client().close();
      opened = null;
    }
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(opened().factory());
  }

  @Override
  public List<String> listTables(String database) throws DatabaseNotExistException {
    checkDatabase(database);
    return call(server -> new Tables(server).list()).stream()
        .map(Tables.Entry::name)
        .filter(table -> !TableSchema.isInternal(table))
        .toList();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    Optional<ResolvedCatalogTable> created = pending.takeCreated(path);
    if (created.isPresent()) {
      return created.get();
    }
    TableSchema table = find(path).orElseThrow(() -> new TableNotExistException(name(), path));
    return opened().tables().describe(call(server -> DeclaredTable.read(server, table)));
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    return find(path).isPresent();
  }

  @Override
  public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists)
      throws TableAlreadyExistException, DatabaseNotExistException {
    boolean replaces = pending.takeDropped(path);
    checkDatabase(path.getDatabaseName());
    if (!(table instanceof ResolvedCatalogTable resolved)) {
      throw unsupported("views written in Flink SQL; create a TEMPORARY one");
    }
    if (!replaces && tableExists(path)) {
      if (!ignoreIfExists) {
        throw new TableAlreadyExistException(name(), path);
      }
      return;
    }
    TableCreation creation = opened().factory().plan(identifier(path), resolved);
    if (FlinkCaller.isCreatingTableAs()) {
      pending.noteCreated(path, CatalogTableFactory.pending(resolved, replaces));
    } else {
      run(server -> creation.createAs(server, path.getObjectName()));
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
    if (changes.stream().anyMatch(TableChange.SetOption.class::isInstance)) {
      opened().factory().checkOptions(identifier(path), (ResolvedCatalogTable) table);
    }
    find(path, ignoreIfNotExists)
        .ifPresent(
            found -> run(server -> DeclaredTable.read(server, found).alter(server, changes)));
  }

  @Override
  public void renameTable(ObjectPath path, String newName, boolean ignoreIfNotExists)
      throws TableNotExistException, TableAlreadyExistException {
    if (find(path, ignoreIfNotExists).isPresent()) {
      CatalogTableFactory.checkName(newName);
      ObjectPath target = new ObjectPath(path.getDatabaseName(), newName);
      if (tableExists(target)) {
        throw new TableAlreadyExistException(name(), target);
      }
      run(server -> server.execute(Ddl.renameTable(path.getObjectName(), newName)));
    }
  }

  @Override
  public void dropTable(ObjectPath path, boolean ignoreIfNotExists) throws TableNotExistException {
    Optional<TableSchema> table = find(path, ignoreIfNotExists);
    if (table.isEmpty()) {
      return;
    }
    if (table.get().kind() != TableSchema.Kind.TABLE) {
      throw new ValidationException(
          "'%s' is a view in QuestDB. Drop it there.".formatted(table.get().name()));
    }
    if (FlinkCaller.isCreatingTableAs()) {
      pending.noteDropped(path);
    } else {
      run(server -> server.execute(Ddl.dropTable(path.getObjectName())));
    }
  }

  /** Hides the literal credentials of a temporary QuestDB table from {@code SHOW CREATE TABLE}. */
  @Override
  public CatalogBaseTable onCreateTemporaryTable(ObjectPath path, CatalogBaseTable table) {
    return table instanceof CatalogTable declared
        ? declared.copy(secrets.hide(declared.getOptions()))
        : table;
  }

  private ObjectIdentifier identifier(ObjectPath path) {
    return ObjectIdentifier.of(name(), path.getDatabaseName(), path.getObjectName());
  }

  private Optional<TableSchema> find(ObjectPath path, boolean optional)
      throws TableNotExistException {
    Optional<TableSchema> table = find(path);
    if (table.isEmpty() && !optional) {
      throw new TableNotExistException(name(), path);
    }
    return table;
  }

  private Optional<TableSchema> find(ObjectPath path) {
    return databaseExists(path.getDatabaseName()) && !TableSchema.isInternal(path.getObjectName())
        ? call(server -> new Tables(server).describe(path.getObjectName()))
        : Optional.empty();
  }

  private synchronized Opened opened() {
    if (opened == null) {
      CatalogSettings settings = CatalogSettings.parse(options);
      CatalogDefaults defaults = new CatalogDefaults(settings.tableDefaults());
      opened =
          new Opened(
              QwpQueryClient.fromConfig(settings.config()),
              defaults,
              new CatalogTables(settings.rowtime(), defaults, session),
              new CatalogTableFactory(defaults, session));
    }
    return opened;
  }

  private void run(Consumer<QwpQueryClient> action) {
    call(
        server -> {
          action.accept(server);
          return server;
        });
  }

  private synchronized <T> T call(Function<QwpQueryClient, T> action) {
    try {
      return action.apply(opened().client());
    } catch (QwpException | IllegalArgumentException e) {
      throw new CatalogException("Catalog '" + name() + "': " + e.getMessage(), e);
    }
  }
}
