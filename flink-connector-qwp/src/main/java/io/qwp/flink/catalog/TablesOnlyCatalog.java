package io.qwp.flink.catalog;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.PartitionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotPartitionedException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;

/**
 * A catalog with one database, and no views, functions, partitions or stored statistics in Flink's
 * sense. Subclasses supply the tables.
 */
@Internal
public abstract class TablesOnlyCatalog implements Catalog, TemporaryListenerBase {
  private final String name;
  private final String database;

  protected TablesOnlyCatalog(String name, String database) {
    this.name = name;
    this.database = database;
  }

  protected final String name() {
    return name;
  }

  protected final void checkDatabase(String databaseName) throws DatabaseNotExistException {
    if (!databaseExists(databaseName)) {
      throw new DatabaseNotExistException(name, databaseName);
    }
  }

  @Override
  public String getDefaultDatabase() {
    return database;
  }

  @Override
  public List<String> listDatabases() {
    return List.of(database);
  }

  @Override
  public CatalogDatabase getDatabase(String databaseName) throws DatabaseNotExistException {
    checkDatabase(databaseName);
    return new CatalogDatabaseImpl(Map.of(), null);
  }

  @Override
  public boolean databaseExists(String databaseName) {
    return database.equals(databaseName);
  }

  @Override
  public void createDatabase(String databaseName, CatalogDatabase created, boolean ignoreIfExists) {
    if (!ignoreIfExists || !databaseExists(databaseName)) {
      throw unsupported("other databases");
    }
  }

  @Override
  public void dropDatabase(String databaseName, boolean ignoreIfNotExists, boolean cascade) {
    if (!ignoreIfNotExists || databaseExists(databaseName)) {
      throw unsupported("changes to its database");
    }
  }

  @Override
  public void alterDatabase(
      String databaseName, CatalogDatabase changed, boolean ignoreIfNotExists) {
    throw unsupported("changes to its database");
  }

  @Override
  public List<String> listViews(String databaseName) throws DatabaseNotExistException {
    checkDatabase(databaseName);
    return List.of();
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath table)
      throws TableNotPartitionedException {
    throw new TableNotPartitionedException(name, table);
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath table, CatalogPartitionSpec spec)
      throws TableNotPartitionedException {
    return listPartitions(table);
  }

  @Override
  public List<CatalogPartitionSpec> listPartitionsByFilter(
      ObjectPath table, List<Expression> filters) throws TableNotPartitionedException {
    return listPartitions(table);
  }

  @Override
  public CatalogPartition getPartition(ObjectPath table, CatalogPartitionSpec spec)
      throws PartitionNotExistException {
    throw new PartitionNotExistException(name, table, spec);
  }

  @Override
  public boolean partitionExists(ObjectPath table, CatalogPartitionSpec spec) {
    return false;
  }

  @Override
  public void createPartition(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogPartition partition,
      boolean ignoreIfExists) {
    throw unsupported("partitions");
  }

  @Override
  public void dropPartition(
      ObjectPath table, CatalogPartitionSpec spec, boolean ignoreIfNotExists) {
    throw unsupported("partitions");
  }

  @Override
  public void alterPartition(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogPartition partition,
      boolean ignoreIfNotExists) {
    throw unsupported("partitions");
  }

  @Override
  public List<String> listFunctions(String databaseName) throws DatabaseNotExistException {
    checkDatabase(databaseName);
    return List.of();
  }

  @Override
  public CatalogFunction getFunction(ObjectPath function) throws FunctionNotExistException {
    throw new FunctionNotExistException(name, function);
  }

  @Override
  public boolean functionExists(ObjectPath function) {
    return false;
  }

  @Override
  public void createFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfExists) {
    throw unsupported("functions; create a TEMPORARY one");
  }

  @Override
  public void alterFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfNotExists) {
    throw unsupported("functions");
  }

  @Override
  public void dropFunction(ObjectPath path, boolean ignoreIfNotExists)
      throws FunctionNotExistException {
    if (!ignoreIfNotExists) {
      throw new FunctionNotExistException(name, path);
    }
  }

  /**
   * Returns no statistics, so that the planner asks the table source, which also knows the filters.
   */
  @Override
  public CatalogTableStatistics getTableStatistics(ObjectPath table) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public CatalogColumnStatistics getTableColumnStatistics(ObjectPath table) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  @Override
  public CatalogTableStatistics getPartitionStatistics(
      ObjectPath table, CatalogPartitionSpec spec) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public CatalogColumnStatistics getPartitionColumnStatistics(
      ObjectPath table, CatalogPartitionSpec spec) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  @Override
  public void alterTableStatistics(
      ObjectPath table, CatalogTableStatistics statistics, boolean ignoreIfNotExists) {
    throw unsupported("stored statistics");
  }

  @Override
  public void alterTableColumnStatistics(
      ObjectPath table, CatalogColumnStatistics statistics, boolean ignoreIfNotExists) {
    throw unsupported("stored statistics");
  }

  @Override
  public void alterPartitionStatistics(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogTableStatistics statistics,
      boolean ignoreIfNotExists) {
    throw unsupported("stored statistics");
  }

  @Override
  public void alterPartitionColumnStatistics(
      ObjectPath table,
      CatalogPartitionSpec spec,
      CatalogColumnStatistics statistics,
      boolean ignoreIfNotExists) {
    throw unsupported("stored statistics");
  }

  protected final UnsupportedOperationException unsupported(String what) {
    return new UnsupportedOperationException(
        "The QuestDB catalog '" + name + "' does not support " + what + ".");
  }

  @Override
  public void onDropTemporaryTable(ObjectPath path) {}

  @Override
  public CatalogFunction onCreateTemporaryFunction(ObjectPath path, CatalogFunction function) {
    return function;
  }

  @Override
  public void onDropTemporaryFunction(ObjectPath path) {}
}
