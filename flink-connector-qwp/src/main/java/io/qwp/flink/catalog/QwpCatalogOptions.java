package io.qwp.flink.catalog;

import static org.apache.flink.configuration.ConfigOptions.key;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;

/**
 * The options of the catalog itself. A catalog also accepts table options, as defaults for all of
 * its tables.
 */
@PublicEvolving
public final class QwpCatalogOptions {
  public static final ConfigOption<String> DATABASE =
      key("default-database")
          .stringType()
          .defaultValue("qdb")
          .withDescription("What the one database is called.");

  public static final ConfigOption<String> ROWTIME_COLUMN =
      key("rowtime-column")
          .stringType()
          .noDefaultValue()
          .withDescription(
              "Adds a computed column of this name, with a watermark, to every table.");

  private QwpCatalogOptions() {}
}
