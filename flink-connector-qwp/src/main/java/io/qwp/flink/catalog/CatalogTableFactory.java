package io.qwp.flink.catalog;

import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.flink.table.CatalogDefaults;
import io.qwp.flink.table.QwpDynamicTableFactory;
import io.qwp.flink.table.RefusedTable;
import io.qwp.flink.table.TypedOptions;
import io.qwp.flink.table.sink.TableCreatingSink;
import io.qwp.flink.table.sink.TableCreation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Creates sources and sinks for the catalog's tables, including tables that a statement is about to
 * create.
 */
@Internal
public final class CatalogTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  /**
   * An option that marks a table which its sink has yet to create. The value says whether the table
   * replaces an existing one.
   */
  private static final String REPLACES = "pending.replaces";

  private final QwpDynamicTableFactory connector = new QwpDynamicTableFactory();
  private final CatalogDefaults defaults;
  private final ReadableConfig session;

  public CatalogTableFactory(CatalogDefaults defaults, ReadableConfig session) {
    this.defaults = defaults;
    this.session = session;
  }

  /** Marks the table of a {@code CREATE TABLE AS}, so that its sink will create it. */
  public static ResolvedCatalogTable pending(ResolvedCatalogTable table, boolean replaces) {
    Map<String, String> options = new HashMap<>(table.getOptions());
    options.put(REPLACES, String.valueOf(replaces));
    return table.copy(options);
  }

  /**
   * Works out the QuestDB table for a definition. It refuses a definition that could not be written
   * and read back.
   */
  public TableCreation plan(ObjectIdentifier name, ResolvedCatalogTable table) {
    return plan(context(name, table));
  }

  /** Validates new options for an existing table, by building a sink with them. */
  public void checkOptions(ObjectIdentifier name, ResolvedCatalogTable table) {
    connector.newTable(context(name, table));
  }

  public static void checkName(String name) {
    if (TableSchema.isInternal(name)) {
      throw new ValidationException(
          "Names that start with _qwp_ are the connector's own, so choose another for '"
              + name
              + "'.");
    }
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    // When it restores a compiled plan, Flink also calls this for temporary tables whose
    // identifier is in this catalog. Those keep their own options.
    return connector.createDynamicTableSource(
        context.isTemporary() ? context : inThisCatalog(context));
  }

  /**
   * Creates a sink. A table that the catalog did not describe is the new table of a {@code CREATE
   * TABLE AS}, and its sink must create it.
   */
  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    Map<String, String> options = context.getCatalogTable().getOptions();
    String replaces = options.get(REPLACES);
    if (replaces == null && options.containsKey(CatalogDefaults.REFERENCE)) {
      return connector.createDynamicTableSink(context);
    }
    TableCreation table;
    try {
      table = plan(context);
    } catch (RuntimeException e) {
      return new RefusedTable(context.getObjectIdentifier(), e);
    }
    TableCreatingSink sink =
        new TableCreatingSink(connector.createDynamicTableSink(inThisCatalog(context)), table);
    if (Boolean.parseBoolean(replaces)) {
      sink.replaceAtEnd();
    } else if (replaces != null) {
      sink.createAtStart();
    }
    return sink;
  }

  @Override
  public String factoryIdentifier() {
    return connector.factoryIdentifier();
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return connector.optionalOptions();
  }

  private Context context(ObjectIdentifier name, ResolvedCatalogTable table) {
    return new FactoryUtil.DefaultDynamicTableContext(
        name, table, Map.of(), session, getClass().getClassLoader(), false);
  }

  private TableCreation plan(Context typed) {
    Context context = inThisCatalog(typed);
    ResolvedCatalogTable table = context.getCatalogTable();
    checkStorable(context.getObjectIdentifier().getObjectName(), table);
    TableDefinition definition = connector.newTable(context);
    Declaration declared = declaration(table);
    Declaration shown = Declaration.of(definition.asCreated(), definition.dedupKeys(), null);
    boolean showsItself =
        shown.columns().equals(declared.columns())
            && shown.key().equals(declared.key())
            && TableOptions.STORAGE.containsAll(declared.options().keySet());
    return new TableCreation(
        definition,
        showsItself
            ? null
            : DeclarationNote.write(declared, definition.columns(), definition.dedupKeys()));
  }

  private Declaration declaration(ResolvedCatalogTable table) {
    ResolvedSchema schema = table.getResolvedSchema();
    Map<String, String> options = new TreeMap<>(defaults.toMap());
    options.keySet().retainAll(TableOptions.MEANING);
    options.putAll(table.getOptions());
    options.keySet().removeIf(key -> !TableOptions.isKept(key));
    return new Declaration(
        schema.getColumns().stream()
            .filter(Column::isPhysical)
            .<Column>map(
                c -> Column.physical(c.getName(), DataTypes.of(c.getDataType().getLogicalType())))
            .toList(),
        schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of()),
        options);
  }

  /**
   * Refuses the parts of a definition that cannot be stored, which would otherwise be missing
   * silently the next time that the table is described.
   */
  private void checkStorable(String name, ResolvedCatalogTable table) {
    ResolvedSchema schema = table.getResolvedSchema();
    List<Column> unstored = schema.getColumns().stream().filter(c -> !c.isPhysical()).toList();
    if (!unstored.stream().allMatch(column -> Rowtime.isCopy(column, schema))
        || schema.getWatermarkSpecs().size() > unstored.size()) {
      throw notStorable("a watermark, or a computed or metadata column");
    }
    checkName(name);
    schema.getColumnNames().forEach(CatalogTableFactory::checkName);
    if (table.isPartitioned() || table.getDistribution().isPresent()) {
      throw new ValidationException(
          "QuestDB partitions only by time. Use the option 'sink.partition-by' in place of PARTITIONED BY and DISTRIBUTED BY.");
    }
    Map<String, String> options = new HashMap<>(table.getOptions());
    options.remove(CatalogDefaults.REFERENCE);
    String other = options.remove(FactoryUtil.CONNECTOR.key());
    if (other != null && !other.equals(QwpDynamicTableFactory.IDENTIFIER)) {
      throw notStorable("a table of the connector '" + other + "'");
    }
    TypedOptions.check(options, optionalOptions());
    for (String option : options.keySet()) {
      if (!TableOptions.isAccepted(option)) {
        throw notStorable("the option '" + option + "'");
      }
    }
  }

  private static ValidationException notStorable(String what) {
    return new ValidationException(
        "QuestDB cannot store " + what + ". Use CREATE TEMPORARY TABLE for that.");
  }

  /**
   * Points the table at this catalog's defaults, in place of a reference that {@code LIKE} has
   * copied or that a compiled plan has kept.
   */
  private Context inThisCatalog(Context context) {
    Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
    options.remove(REPLACES);
    options.put(
        CatalogDefaults.REFERENCE,
        defaults.referenceTo(context.getObjectIdentifier().getObjectName()));
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        context.getCatalogTable().copy(options),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }
}
