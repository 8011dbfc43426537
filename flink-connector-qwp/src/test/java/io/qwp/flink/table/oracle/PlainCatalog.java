package io.qwp.flink.table.oracle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.types.Row;

/** Tables that are lists of rows in this JVM. They ignore all options, and take no pushdown. */
final class PlainCatalog extends GenericInMemoryCatalog {
  private static final Map<String, List<Row>> TABLES = new ConcurrentHashMap<>();

  PlainCatalog() {
    super("db", "qdb");
  }

  static List<Row> rowsOf(String table) {
    return TABLES.computeIfAbsent(table, name -> Collections.synchronizedList(new ArrayList<>()));
  }

  @Override
  public void dropTable(ObjectPath path, boolean ignoreIfNotExists) throws TableNotExistException {
    super.dropTable(path, ignoreIfNotExists);
    TABLES.remove(path.getObjectName());
  }

  /** Otherwise Flink 1.20 takes a table with no connector for a managed one. */
  @SuppressWarnings({"MissingOverride", "deprecation"}) // Flink 2 has no such method.
  public boolean supportsManagedTable() {
    return false;
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(new PlainFactory());
  }

  private static final class PlainFactory
      implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
      return new PlainSource(
          context.getObjectIdentifier().getObjectName(), context.getPhysicalRowDataType());
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
      return new PlainSink(
          context.getObjectIdentifier().getObjectName(),
          context.getPhysicalRowDataType(),
          context.getPrimaryKeyIndexes());
    }

    @Override
    public String factoryIdentifier() {
      return "plain";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
      return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
      return Set.of();
    }
  }
}
